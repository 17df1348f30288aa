"""Runs the background tasks that django-tasks-db keeps in the database."""
