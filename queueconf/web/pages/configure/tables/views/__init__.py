"""Serves the three pages of the Table tab, with a module for each."""
