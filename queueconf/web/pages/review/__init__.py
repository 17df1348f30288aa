"""The pages that take a change from review to the running cluster, and those that show its history."""
