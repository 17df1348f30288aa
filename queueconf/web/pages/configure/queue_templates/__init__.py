"""The Templates page edits the templates that dynamic queues get their values from, and previews such a queue."""
