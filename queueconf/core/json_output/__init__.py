"""Builds the public JSON that the commands print and the API sends. Fields may be added, but none may be removed."""
