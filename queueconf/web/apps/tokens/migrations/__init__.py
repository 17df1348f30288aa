"""Holds the migrations of this app's tables."""
