"""The Presets page edits presets: named sets of values that queues list, and that the scheduler never sees."""
