"""Users, groups and the one-time links that set passwords."""
