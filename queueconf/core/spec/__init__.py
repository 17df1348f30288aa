"""Defines the spec, the immutable document that holds one cluster's configuration, and its `queues.yaml` form."""
