"""Helpers that apps and pages share. They know no model."""
