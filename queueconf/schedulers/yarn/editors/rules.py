"""Editing the placement rules."""


class YarnRules: ...
