from queueconf.web.apps.live.adoption_actions import DriftCheck as DriftCheck
from queueconf.web.apps.live.adoption_actions import check_clusters as check_clusters
