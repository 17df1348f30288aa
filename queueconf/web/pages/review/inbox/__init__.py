"""What waits for one person, on every cluster."""
