"""The pages that try a configuration out: simulated jobs, look-ups, and another scheduler version."""
