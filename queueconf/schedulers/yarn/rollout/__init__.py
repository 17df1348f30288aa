"""Plans the steps that take a ResourceManager from the configuration that it runs to another.

planner.py is the entry point. search.py looks for refreshes that YARN accepts, by drafting them (refresh_steps.py) on a
model of the ResourceManager (dry_run.py). instructions.py then adds the commands and payloads.
"""
