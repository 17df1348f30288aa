"""Holds Django's settings, the root URLs and the logging, and starts the server."""
