"""These pages create, list and revoke API tokens."""
