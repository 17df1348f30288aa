"""Defines the `queueconf` commands, one to a module. Only those that need the database load Django."""
