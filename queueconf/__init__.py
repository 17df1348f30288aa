"""Edit, explain, simulate and approve scheduler queue configurations."""
