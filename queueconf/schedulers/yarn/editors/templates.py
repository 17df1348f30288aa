"""Templates for dynamic queues."""


class YarnTemplates: ...
