"""Parses the text of a single value as Hadoop does."""
