"""Runs a job list through the simulator. A long one is the worker's job, like any other large work."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.core.simulation.job_replay import play_event
from queueconf.core.text.inputs import InputError
from queueconf.core.workloads.jobs import Job, JobReplay
from queueconf.core.workloads.user_groups import UserGroups
from queueconf.evaluation import cache
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.evaluation.work import Lane, Work, progress_listener
from queueconf.web.apps.job_replay.models import GroupTable, JobList, groups_of_users
from queueconf.web.apps.job_replay.results import ReplayResults, ResultCollector

# Playing this many jobs takes about as long as checking one queue.
JOBS_FOR_A_QUEUE = 4
# How often a replay looks whether its list and its table of groups are still there.
LOOK_SECONDS = 1.0
_REMOVED = "The list or the table of groups was removed before all the jobs had run."


class Played(NamedTuple):
    # The groups, from the cluster's table, of the users whose jobs name none.
    known: UserGroups
    unknown_users: dict[str, None]
    results: ReplayResults


class ReplayRun(NamedTuple):
    """One finished replay of a job list on a spec."""

    jobs: list[Job]
    replay: JobReplay
    known: UserGroups
    unknown_users: dict[str, None]
    results: ReplayResults


@dataclass(frozen=True)
class PlayJobs(Work[Played]):
    content: EvaluatedSpec
    list_digest: str
    job_count: int
    # "" if the cluster has no table of groups.
    table_digest: str
    replay: JobReplay

    title = "Running the jobs"
    lane = Lane.REPLAY

    @property
    def identity(self) -> cache.Key:
        return self.content.actual_digest, self.list_digest, self.table_digest, self.replay

    @property
    def size(self) -> int:
        return self.content.size + self.job_count // JOBS_FOR_A_QUEUE

    def compute(self) -> Played:
        job_list, table = self._sources()
        jobs = job_list.jobs
        needed = {job.user for job in jobs if not job.groups}
        known = groups_of_users(table, needed)
        if table and not GroupTable.objects.contains(table):
            raise InputError(_REMOVED)
        simulation = self.content.job_simulator.simulate(self.content.spec)
        collector, report_progress = ResultCollector(), progress_listener.get()
        looked_at = time.monotonic()
        for event in self.replay.events(jobs, known.groups):
            collector.add(event, play_event(simulation, event))
            report_progress(collector.job_count / len(jobs))
            if time.monotonic() - looked_at >= LOOK_SECONDS:
                self._sources()
                looked_at = time.monotonic()
        return Played(known, dict.fromkeys(sorted(needed - known.groups.keys())), collector.finish())

    def weigh(self, value: Played) -> int:
        return 100 * len(value.results.entries) + sum(map(len, value.results.blocks))

    def _sources(self) -> tuple[JobList, GroupTable | None]:
        """Raises InputError if the list or the table is gone."""
        job_list = JobList.objects.filter(digest=self.list_digest).first()
        table = GroupTable.objects.filter(digest=self.table_digest).first()
        if not job_list or (self.table_digest and not table):
            raise InputError(_REMOVED)
        return job_list, table


def replay_job_list(
    content: EvaluatedSpec, job_list: JobList, table: GroupTable | None, replay: JobReplay
) -> ReplayRun:
    played = PlayJobs(content, job_list.digest, job_list.size, table.digest if table else "", replay).result()
    return ReplayRun(job_list.jobs, replay, *played)
