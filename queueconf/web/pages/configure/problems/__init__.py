"""The Problems page lists a configuration's errors and warnings, applies their fixes, and waives warnings."""
