"""Many queues at once: the table, the comparison and the label matrix."""
