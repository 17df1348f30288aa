"""Parses the text of one attribute as qmaster does."""
