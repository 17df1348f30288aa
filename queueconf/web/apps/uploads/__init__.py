"""Changes that start from a whole configuration: an edited file, or an earlier revision."""
