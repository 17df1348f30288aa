from queueconf.evaluation.evaluated_spec import CheckResults as CheckResults
from queueconf.evaluation.evaluated_spec import RefreshCheck as RefreshCheck
