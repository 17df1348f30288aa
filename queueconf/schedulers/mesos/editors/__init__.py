"""What Mesos knows about editing."""

from queueconf.core.protocols.editors import Editors
from queueconf.schedulers.mesos.editors.hierarchy import RoleHierarchy
from queueconf.schedulers.mesos.editors.properties import RoleProperties

EDITORS = Editors(hierarchy=RoleHierarchy(), properties=RoleProperties())
