"""Why the ResourceManager would refuse a configuration, and what it would accept in silence."""
