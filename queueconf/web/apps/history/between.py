from queueconf.web.apps.changes.lineage import moves_between as moves_between
from queueconf.web.apps.changes.lineage import reversed_moves as reversed_moves
