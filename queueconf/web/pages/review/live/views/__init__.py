"""Holds the views of the Live page, of its connection form, and of applies."""
