"""The interfaces that a scheduler implements. Pages and commands reach a scheduler only through these."""
