from queueconf.web.apps.job_replay.models import group_table_of as group_table_of
from queueconf.web.apps.job_replay.models import groups_of as groups_of
from queueconf.web.apps.job_replay.models import groups_of_users as groups_of_users
