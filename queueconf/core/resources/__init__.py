"""Amounts of memory, cores and other resources, and the ways in which people write them."""
