"""Holds the views of the Live page, and those of applies."""
