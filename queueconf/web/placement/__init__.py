"""The placement rules page."""
