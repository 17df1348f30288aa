"""Reads and writes the files that qconf prints and loads."""
