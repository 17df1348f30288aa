"""The Table tab shows many queues at once: their properties, their access to labels, or two of them side by side."""
