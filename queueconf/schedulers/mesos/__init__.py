"""Models Apache Mesos: its roles, with their weights and quota, and what they consume.
Mesos has no configuration file for these. The master is sent UPDATE_WEIGHTS and UPDATE_QUOTA calls, so an import reads
its replies or such calls, and an export writes the calls.
"""
