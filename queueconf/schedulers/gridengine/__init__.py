"""Models Son of Grid Engine: its cluster queues, host groups and queue instances.
A cluster queue has one instance on each host of its hostlist. Any attribute can be overridden for a host or a host
group, and qmaster, the master daemon, works out what each instance gets. A cell is one whole installation.
"""
