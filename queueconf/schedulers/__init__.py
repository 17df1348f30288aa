"""One package for each scheduler. They do not import each other."""
