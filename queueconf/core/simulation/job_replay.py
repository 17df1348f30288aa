"""Reads a list of jobs in any supported format, and plays events to a simulation."""

from typing import NamedTuple

from queueconf.core.protocols.capabilities import ReadsApplications
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Simulation
from queueconf.core.results.traces import EventOutcome, JobOutcome
from queueconf.core.spec.events import Event, Finish, Submission
from queueconf.core.text.csv_tables import ColumnMatcher
from queueconf.core.text.inputs import InputFile
from queueconf.core.workloads.jobs import Job
from queueconf.core.workloads.submissions import COLUMNS, notes_on_spaced_groups, read_submissions


class JobFile(NamedTuple):
    jobs: list[Job]
    # What was ignored, or could have been read in another way.
    notes: list[str]


def read_jobs(scheduler: Scheduler, file: InputFile) -> JobFile:
    """Reads the scheduler's own list of applications if the file is one, and otherwise CSV, YAML or JSON."""
    if isinstance(scheduler, ReadsApplications) and (recorded := scheduler.read_applications(file)):
        return JobFile(recorded, [])
    columns = ColumnMatcher(COLUMNS)
    jobs = [Job.from_submission(submission) for submission in read_submissions(file, columns)]
    return JobFile(jobs, [*columns.notes, *notes_on_spaced_groups(job.groups for job in jobs)])


def play_event(simulation: Simulation, event: Event) -> JobOutcome | EventOutcome:
    if isinstance(event, Submission):
        return simulation.submit(event)
    return simulation.finish(event.finish) if isinstance(event, Finish) else simulation.wait(event.wait)
