"""The Manage page lets site admins rename, archive, restore or delete a cluster."""
