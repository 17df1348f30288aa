"""Why the ResourceManager would refuse a configuration."""
