"""Runs the tasks that django-tasks-db keeps in the database."""
