from queueconf.evaluation.plans import KeyChange as KeyChange
from queueconf.evaluation.plans import have_same_keys as have_same_keys
from queueconf.evaluation.plans import key_changes_by_step as key_changes_by_step
