"""Holds the views for one's own account, and those with which site admins manage everyone's."""
