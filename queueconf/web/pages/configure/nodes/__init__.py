"""The Nodes page edits the cluster's groups of nodes, and shows what they give the partitions and queues."""
