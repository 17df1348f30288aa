"""Represents amounts of memory, cores and other resources, and parses the ways in which people write them."""
