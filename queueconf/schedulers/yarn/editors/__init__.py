"""Works out the edits for what an admin means to do."""

from queueconf.core.protocols.editors import Editors
from queueconf.schedulers.yarn.editors.hierarchy import YarnHierarchy
from queueconf.schedulers.yarn.editors.labels import YarnLabels
from queueconf.schedulers.yarn.editors.nodes import YarnNodes
from queueconf.schedulers.yarn.editors.properties import YarnProperties
from queueconf.schedulers.yarn.editors.rules import YarnRules
from queueconf.schedulers.yarn.editors.shares import YarnShares
from queueconf.schedulers.yarn.editors.templates import YarnTemplates

EDITORS = Editors(
    hierarchy=YarnHierarchy(),
    labels=YarnLabels(),
    nodes=YarnNodes(),
    properties=YarnProperties(),
    rules=YarnRules(),
    shares=YarnShares(),
    templates=YarnTemplates(),
)
