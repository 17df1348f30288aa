"""Drafts, and their way through review to a revision."""
