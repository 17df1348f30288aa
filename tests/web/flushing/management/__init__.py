"""Holds the app's management commands."""
