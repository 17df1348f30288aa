"""Defines the interfaces that a scheduler implements. Pages and commands reach a scheduler only through these.

Start with `scheduler` and `tree`. queueconf.schedulers.base has defaults for most of their members.
"""
