"""Defines API tokens, and the actions that create and revoke them."""
