"""Models the Capacity Scheduler of Hadoop YARN: reads its files, resolves and checks queues, and simulates jobs."""
