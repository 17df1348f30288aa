"""Serves the "Step by step" page and the Scenarios page."""
