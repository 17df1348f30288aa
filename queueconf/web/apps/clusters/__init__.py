"""Clusters, their revisions and who may see them."""
