"""Reads the replies that a master serves and the calls that it is sent, and writes such calls."""
