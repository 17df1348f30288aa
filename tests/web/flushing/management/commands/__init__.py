"""Holds the commands that replace Django's own."""
