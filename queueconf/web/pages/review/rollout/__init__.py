"""The Rollout pages show the steps that take a cluster to a revision or a change, and back again."""
