"""The Policy page sets how many approvals a change needs, and who owns which subtrees of queues."""
