"""Stores the results of large work, such as verdicts, effects and plans, and has the worker make them."""
