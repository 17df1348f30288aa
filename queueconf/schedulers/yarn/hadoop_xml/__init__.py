"""Reads Hadoop's XML configuration format, and remembers where in which file each key is defined."""
