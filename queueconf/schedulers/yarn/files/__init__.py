"""Between files and the spec."""
