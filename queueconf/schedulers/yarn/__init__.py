"""The Capacity Scheduler of Hadoop YARN."""
