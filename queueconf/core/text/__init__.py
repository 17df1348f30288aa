"""Reads files as people save them (YAML, JSON, CSV), masks secrets in text, and formats counts and lists."""
