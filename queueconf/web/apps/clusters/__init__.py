"""Defines clusters, their published revisions, and the roles that users have on them."""
