"""From a spec to a tree of queues whose values know where they came from."""
