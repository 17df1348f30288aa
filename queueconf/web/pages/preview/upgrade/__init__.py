"""The upgrade page shows what the same files would do on another version of the scheduler, and switches to it."""
