"""Keeps the audit log: who did what, and which values that set. Rows can be added, but never changed."""
