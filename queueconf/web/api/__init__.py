"""Serves the REST API under /api/v1, with Django Ninja. The operations themselves are in operations/."""
