"""Imports the files that users bring into a spec (read.py), validates specs, and exports them again (write.py)."""
