"""Opens changes from a whole configuration: an uploaded file, or an earlier revision to roll back to."""
