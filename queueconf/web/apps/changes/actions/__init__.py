"""Holds the actions that write to changes, in one module for each stage of a change's life."""
