"""The Queues page shows the tree and one queue's values, and adds, moves and removes queues."""
