"""Tracks what a cluster runs, which is where a rollout starts: the revision marked as deployed, or an uploaded file."""
