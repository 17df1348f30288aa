"""Who must approve: the number of approvals, and the owners of subtrees."""
