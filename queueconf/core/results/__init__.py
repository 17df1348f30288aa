"""Defines what a scheduler returns: values with their provenance, findings, verdicts, traces and rollout plans."""
