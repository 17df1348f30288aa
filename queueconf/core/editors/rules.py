"""Editing the placement rules."""

from typing import Protocol


class RulesEditor(Protocol): ...
