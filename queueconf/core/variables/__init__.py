"""Evaluates variables: the layers that define them, and the `{{ expressions }}` that read them."""
