"""The History pages list a cluster's revisions, and compare any two of them."""
