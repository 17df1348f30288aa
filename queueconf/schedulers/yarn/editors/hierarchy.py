"""Adding, moving and removing queues."""


class YarnHierarchy: ...
