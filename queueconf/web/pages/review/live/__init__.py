"""The Live pages connect to a running cluster, show its drift and usage, and apply revisions to it."""
