"""The page of layers and variables."""
