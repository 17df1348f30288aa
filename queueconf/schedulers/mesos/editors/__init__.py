"""Provides Mesos's editors, which turn what an admin asks for on a page into edits."""

from queueconf.core.protocols.editors import Editors
from queueconf.schedulers.mesos.editors.hierarchy import RoleHierarchy
from queueconf.schedulers.mesos.editors.properties import RoleProperties

EDITORS = Editors(hierarchy=RoleHierarchy(), properties=RoleProperties())
