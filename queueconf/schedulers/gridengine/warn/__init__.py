"""Finds what qmaster accepts, but is probably a mistake."""
