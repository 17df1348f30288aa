"""Provides Grid Engine's editors, which turn what an admin asks for on a page into edits."""

from queueconf.core.protocols.editors import Editors
from queueconf.schedulers.gridengine.editors.hierarchy import GridHierarchy
from queueconf.schedulers.gridengine.editors.properties import GridProperties

EDITORS = Editors(hierarchy=GridHierarchy(), properties=GridProperties())
