"""Which queues may use which partitions."""


class YarnLabels: ...
