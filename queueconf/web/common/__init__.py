"""Holds the helpers that apps and pages share. None of them knows a model."""
