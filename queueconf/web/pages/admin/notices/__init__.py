"""The Notices page shows site admins how email, the webhook and the background worker are doing."""
