"""Runs a job list through the simulator. No worker is involved: each request takes the run a little further."""

import threading
import time
from collections.abc import Iterator

from queueconf.core.protocols.tree import Simulation
from queueconf.core.simulation.job_replay import play_event
from queueconf.core.spec.events import Event
from queueconf.core.workloads.jobs import JobReplay
from queueconf.evaluation.cache import Cache
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.apps.job_replay.models import GroupTable, JobList, groups_of_users
from queueconf.web.apps.job_replay.results import ReplayResults


class ReplayRun:
    """One replay of a job list on a spec, shared among requests. Once it is done, its results no longer change."""

    def __init__(self, content: EvaluatedSpec, job_list: JobList, table: GroupTable | None, replay: JobReplay) -> None:
        self.jobs = job_list.jobs
        self.replay = replay
        needed = {job.user for job in self.jobs if not job.groups}
        # The groups, from the cluster's table, of the users whose jobs name none.
        self.known = groups_of_users(table, needed)
        self.unknown_users = dict.fromkeys(sorted(needed - self.known.groups.keys()))
        self.results = ReplayResults()
        self.is_done = False
        # Its weight in the cache, counted in jobs. A queue of the simulated tree takes about as much memory as ten.
        self.weight = max(5000, len(self.jobs) + 10 * content.size)
        self._simulator, self._spec = content.job_simulator, content.spec
        self._under_way: tuple[Simulation, Iterator[Event]] | None = None
        self._lock = threading.Lock()

    def advance(self, deadline: float) -> None:
        """Plays events until the deadline, and at least one, unless another request holds the run until then."""
        if not self._lock.acquire(timeout=max(0, deadline - time.monotonic())):
            return
        try:
            if not self.is_done:
                self._advance(deadline)
        finally:
            self._lock.release()

    def _advance(self, deadline: float) -> None:
        # The state is put back only on reaching the deadline, so after an error the run starts again from the top.
        under_way, self._under_way = self._under_way, None
        if under_way is None:
            self.results = ReplayResults()
            under_way = self._simulator.simulate(self._spec), self.replay.events(self.jobs, self.known.groups)
        simulation, events = under_way
        for event in events:
            self.results.add(event, play_event(simulation, event))
            if time.monotonic() >= deadline:
                self._under_way = under_way
                return
        self.is_done = True


_runs: Cache[ReplayRun] = Cache(capacity=450_000, weigh=lambda run: run.weight)


def get_or_start_run(
    content: EvaluatedSpec, job_list: JobList, table: GroupTable | None, replay: JobReplay
) -> ReplayRun:
    key = (content.digest, job_list.digest, table and table.digest, replay)
    return _runs.get(key, lambda: ReplayRun(content, job_list, table, replay))
