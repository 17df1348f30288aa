"""The Simulate page of a scheduler that places no jobs. It asks the scheduler's own what-if question."""
