"""Renaming, archiving, restoring and deleting a cluster."""
