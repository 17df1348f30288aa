"""Email and the webhook. docs/running.md is their contract."""
