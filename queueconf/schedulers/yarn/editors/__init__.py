"""Turns what an admin means to do into edits of a YARN spec, and compares two trees.

Each editor implements one protocol of core/protocols/editors, and has a module or a package here.
"""

from queueconf.core.protocols.editors import Editors
from queueconf.schedulers.yarn.editors.capacities.editor import YarnShares
from queueconf.schedulers.yarn.editors.node_labels import YarnLabels
from queueconf.schedulers.yarn.editors.nodes import YarnNodes
from queueconf.schedulers.yarn.editors.placement.editor import YarnRules
from queueconf.schedulers.yarn.editors.properties import YarnProperties
from queueconf.schedulers.yarn.editors.queue_templates.editor import YarnTemplates
from queueconf.schedulers.yarn.editors.queues.editor import YarnHierarchy

EDITORS = Editors(
    hierarchy=YarnHierarchy(),
    labels=YarnLabels(),
    nodes=YarnNodes(),
    properties=YarnProperties(),
    rules=YarnRules(),
    shares=YarnShares(),
    templates=YarnTemplates(),
)
