"""Compares two specs: what was edited, what effect that has, and how to merge it with another change."""
