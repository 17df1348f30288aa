"""Holds a package for each scheduler, their shared defaults in `base`, and the code that picks one and imports files.

Schedulers do not import each other. Pages and commands get one from `registry`.
"""
