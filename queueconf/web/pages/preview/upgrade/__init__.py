"""The page that shows what the same files would do on another version of the scheduler."""
