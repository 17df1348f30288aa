"""The Inbox page lists the changes that wait for the user, on every cluster."""
