"""These pages manage users and groups, and let people set their own password and email address."""
