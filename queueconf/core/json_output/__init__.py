"""Builds the JSON that the commands print and the API sends.

It is public: fields may be added, but none may be removed.
"""
