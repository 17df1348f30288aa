"""These pages list a cluster's changes, and show one change for review: its effects, checks and approvals."""
