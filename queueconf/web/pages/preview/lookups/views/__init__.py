"""Serves the three look-up pages, with a module for each."""
