"""Sets who must approve a cluster's changes: the number of approvals, and the owners of subtrees."""
