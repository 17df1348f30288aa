from queueconf.web.apps.rollout.deployed import add_live_file as add_live_file
from queueconf.web.apps.rollout.deployed import delete_live_file as delete_live_file
