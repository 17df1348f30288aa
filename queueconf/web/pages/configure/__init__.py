"""The pages that edit a cluster's queues in a draft."""
