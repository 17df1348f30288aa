"""Works out the values of each queue instance, and where they come from, from the cluster queues and host groups."""
