"""These pages list, import and create clusters, and give people roles on them."""
