"""The schedulers that queueconf knows."""

from collections.abc import Sequence

from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.gridengine.scheduler import GridEngine
from queueconf.schedulers.mesos.scheduler import Mesos
from queueconf.schedulers.yarn.scheduler import Yarn

DEFAULT_SCHEDULER: Scheduler = Yarn()
_EVERY: list[Scheduler] = [
    DEFAULT_SCHEDULER,
    GridEngine(),
    Mesos(),
]
SCHEDULERS = {scheduler.name: scheduler for scheduler in _EVERY}


def detect_scheduler(files: Sequence[InputFile], otherwise: Scheduler = DEFAULT_SCHEDULER) -> Scheduler:
    """The one whose files these are. If none knows them, `otherwise` gets to say what is wrong with them."""
    found = [each for each in SCHEDULERS.values() if each.can_read(files)]
    return found[0] if found and otherwise not in found else otherwise


def scheduler_for(spec: Spec) -> Scheduler:
    scheduler = SCHEDULERS.get(spec.scheduler)
    if scheduler is None:
        raise InputError(f"The scheduler “{spec.scheduler}” is not one of {', '.join(SCHEDULERS)}.")
    if spec.version not in scheduler.versions:
        known = ", ".join(scheduler.versions)
        raise InputError(f"queueconf does not model {scheduler.title} {spec.version}. It knows {known}.")
    return scheduler
