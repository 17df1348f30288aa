"""What the cluster runs, and the way from there to a revision or a change."""
