"""The Settings page shows the scheduler-wide values, and takes the files that describe the cluster."""
