"""Holds the API's operations, by subject. A view's name and docstring go into the OpenAPI document."""
