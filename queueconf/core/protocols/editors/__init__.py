"""Defines a scheduler's editors, which turn what an admin means to do, such as moving a queue, into edits.

An editor only works the edits out. It stores nothing.
"""

from dataclasses import dataclass
from typing import TypeVar

from queueconf.core.protocols.editors.hierarchy import HierarchyEditor
from queueconf.core.protocols.editors.labels import LabelsEditor
from queueconf.core.protocols.editors.nodes import NodesEditor
from queueconf.core.protocols.editors.properties import PropertiesEditor
from queueconf.core.protocols.editors.rules import RulesEditor
from queueconf.core.protocols.editors.shares import SharesEditor
from queueconf.core.protocols.editors.templates import TemplatesEditor
from queueconf.core.text.inputs import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Editors:
    hierarchy: HierarchyEditor
    properties: PropertiesEditor
    # The pages that one of these serves exist only if the scheduler has it.
    labels: LabelsEditor | None = None
    nodes: NodesEditor | None = None
    rules: RulesEditor | None = None
    shares: SharesEditor | None = None
    templates: TemplatesEditor | None = None


def require_editor(editor: T | None) -> T:
    """Returns one of the optional editors, or raises InputError if the scheduler lacks it."""
    if editor is None:
        raise InputError("This scheduler has nothing of that kind to edit.")
    return editor
