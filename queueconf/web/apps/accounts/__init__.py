"""Defines users, groups and one-time password links. The actions that write to them are in the `people` app."""
