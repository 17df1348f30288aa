"""Keeps passwords and other secrets out of specs and edits, since revisions are permanent."""
