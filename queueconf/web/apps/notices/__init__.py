"""Email and the webhook. docs/notices.md is their contract."""
