"""Django's settings and root URLs, and starting the server."""
