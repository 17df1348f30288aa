"""Connects to running clusters: reads their state, detects drift from the deployed revision, and applies revisions."""
