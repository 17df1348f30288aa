"""What the ResourceManager does with a submitted application."""
