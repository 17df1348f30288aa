"""Backups that do not depend on the kind of database, or on the version that restores them."""
