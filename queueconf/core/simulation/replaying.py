"""Reads a list of jobs in any form, and plays events to a simulation."""

from typing import NamedTuple

from queueconf.core.protocols.capabilities import RunsJobs, require
from queueconf.core.protocols.scheduler import Scheduler, Simulation
from queueconf.core.results.traces import Outcome, Passage
from queueconf.core.spec.events import Event, Finish, Submission
from queueconf.core.text.columns import Columns
from queueconf.core.text.inputs import InputFile
from queueconf.core.workloads.jobs import Job
from queueconf.core.workloads.submissions import COLUMNS, notes_on_spaces, read_submissions


class JobFile(NamedTuple):
    jobs: list[Job]
    # What was ignored, or could have been read in another way.
    notes: list[str]


def read_jobs(scheduler: Scheduler, file: InputFile) -> JobFile:
    if recorded := require(scheduler, RunsJobs).read_applications(file):
        return JobFile(recorded, [])
    columns = Columns(COLUMNS)
    jobs = [Job.of(each) for each in read_submissions(file, columns)]
    return JobFile(jobs, [*columns.notes, *notes_on_spaces(job.groups for job in jobs)])


def play(simulation: Simulation, event: Event) -> Outcome | Passage:
    if isinstance(event, Submission):
        return simulation.submit(event)
    return simulation.finish(event.finish) if isinstance(event, Finish) else simulation.wait(event.wait)
