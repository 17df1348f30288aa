"""Running clusters: reading them, drift, and applying a revision."""
