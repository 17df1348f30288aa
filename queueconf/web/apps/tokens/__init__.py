"""API tokens, and the actions that make and revoke them."""
