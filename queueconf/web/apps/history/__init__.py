"""Finds which change, and which person, last set a value."""
