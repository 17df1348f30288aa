"""Reading a cluster's nodes."""


class YarnNodes: ...
