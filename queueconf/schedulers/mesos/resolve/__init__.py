"""Builds the tree of roles, with each role's values, and sums the usage snapshot over it."""
