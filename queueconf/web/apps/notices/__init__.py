"""Sends notices about changes by email and to a webhook, and retries those that fail."""
