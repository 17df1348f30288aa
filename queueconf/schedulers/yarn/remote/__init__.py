"""Talks to a running ResourceManager: reads its state, compares it with a spec, and sends it changes."""
