"""Edits the capacities of a parent's children: balancing their sum, and converting between modes."""
