"""Holds the views that show changes, those that edit a draft, and those that review and publish it."""
