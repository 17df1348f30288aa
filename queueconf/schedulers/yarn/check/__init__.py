"""Finds the errors for which the ResourceManager would refuse to start with a configuration, or to refresh to it.

startup.py and refresh.py run the checks, and codes.py lists what they can report.
"""
