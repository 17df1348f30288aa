"""Finds what qmaster refuses."""
