"""What the ResourceManager accepts in silence, and someone would regret."""
