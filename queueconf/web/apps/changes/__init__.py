"""Takes a change, which is a list of edits on a base revision, from draft through review to the next revision."""
