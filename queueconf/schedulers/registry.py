"""The schedulers that queueconf knows."""

from queueconf.core.inputs import InputError
from queueconf.core.scheduler import Scheduler
from queueconf.core.spec import Spec
from queueconf.schedulers.yarn.scheduler import Yarn

DEFAULT_SCHEDULER: Scheduler = Yarn()
SCHEDULERS = {scheduler.name: scheduler for scheduler in (DEFAULT_SCHEDULER,)}


def scheduler_for(spec: Spec) -> Scheduler:
    scheduler = SCHEDULERS.get(spec.scheduler)
    if scheduler is None:
        raise InputError(f"The scheduler “{spec.scheduler}” is not one of {', '.join(SCHEDULERS)}.")
    if spec.version not in scheduler.versions:
        known = ", ".join(scheduler.versions)
        raise InputError(f"queueconf does not model {scheduler.title} {spec.version}. It knows {known}.")
    return scheduler
