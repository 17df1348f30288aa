"""What a scheduler returns: values with their provenance, findings, verdicts, simulation traces and rollout plans."""
