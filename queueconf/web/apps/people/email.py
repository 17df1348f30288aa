from queueconf.web.apps.people.users import set_email as set_email
from queueconf.web.apps.people.users import set_own_email as set_own_email
