"""Dividing a parent among its children."""

from typing import Protocol


class SharesEditor(Protocol): ...
