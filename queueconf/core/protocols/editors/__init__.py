"""What a scheduler knows about editing more than one key at a time. These work edits out, and store nothing."""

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
    # Without one of these, the pages that it serves are absent.
    labels: LabelsEditor | None = None
    nodes: NodesEditor | None = None
    rules: RulesEditor | None = None
    shares: SharesEditor | None = None
    templates: TemplatesEditor | None = None


def require_editor(editor: T | None) -> T:
    if editor is None:
        raise InputError("This scheduler has nothing of that kind to edit.")
    return editor
