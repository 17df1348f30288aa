"""Where a user may submit, and how many applications a queue can run."""
