"""What a scheduler knows about editing more than one key at a time. These work edits out, and store nothing."""

from dataclasses import dataclass

from queueconf.core.editors.hierarchy import HierarchyEditor
from queueconf.core.editors.labels import LabelsEditor
from queueconf.core.editors.nodes import NodesEditor
from queueconf.core.editors.properties import PropertiesEditor
from queueconf.core.editors.rules import RulesEditor
from queueconf.core.editors.shares import SharesEditor
from queueconf.core.editors.templates import TemplatesEditor


@dataclass(frozen=True)
class Editors:
    hierarchy: HierarchyEditor
    labels: LabelsEditor
    nodes: NodesEditor
    properties: PropertiesEditor
    rules: RulesEditor
    shares: SharesEditor
    templates: TemplatesEditor
