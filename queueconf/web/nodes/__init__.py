"""The nodes page."""
