"""Lists the schedulers that queueconf knows, and finds the one for a spec or for a set of files."""

from collections.abc import Sequence

from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.gridengine.scheduler import GridEngine
from queueconf.schedulers.mesos.scheduler import Mesos
from queueconf.schedulers.yarn.scheduler import Yarn

DEFAULT_SCHEDULER: Scheduler = Yarn()
SCHEDULERS: dict[str, Scheduler] = {
    scheduler.name: scheduler for scheduler in (DEFAULT_SCHEDULER, GridEngine(), Mesos())
}


def detect_scheduler(files: Sequence[InputFile], otherwise: Scheduler = DEFAULT_SCHEDULER) -> Scheduler:
    """Returns the scheduler whose files these are.

    `otherwise` wins a tie. It is also returned if none can read them, so that it can say what is wrong with them.
    """
    found = [scheduler for scheduler in SCHEDULERS.values() if scheduler.can_read(files)]
    return found[0] if found and otherwise not in found else otherwise


def scheduler_for(spec: Spec) -> Scheduler:
    """Returns the spec's scheduler. Raises InputError if queueconf does not know it, or that version of it."""
    scheduler = SCHEDULERS.get(spec.scheduler)
    if scheduler is None:
        raise InputError(f"The scheduler “{spec.scheduler}” is not one of {', '.join(SCHEDULERS)}.")
    if spec.version not in scheduler.versions:
        known = ", ".join(scheduler.versions)
        raise InputError(f"queueconf does not model {scheduler.title} {spec.version}. It knows {known}.")
    return scheduler
