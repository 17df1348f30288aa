"""Grid Engine's answers to core/editors."""

from queueconf.core.protocols.editors import Editors
from queueconf.schedulers.gridengine.editors.hierarchy import GridHierarchy
from queueconf.schedulers.gridengine.editors.properties import GridProperties

EDITORS = Editors(hierarchy=GridHierarchy(), properties=GridProperties())
