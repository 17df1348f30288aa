"""Dividing a parent among its children."""


class YarnShares: ...
