"""The page that runs submissions against a revision or draft."""
