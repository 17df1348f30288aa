"""Simulates what the ResourceManager does with submitted applications. Start with simulation.py."""
