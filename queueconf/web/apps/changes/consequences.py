"""Whether a change does on a new base what its approvers saw it do."""

from typing import NamedTuple

from queueconf.core.results.traces import JobResult
from queueconf.web.apps.changes.models import Change


class Consequences(NamedTuple):
    effects: str
    # What the scheduler refuses, as subjects of findings.
    errors: frozenset[tuple[str, str, str]]
    # Of jobs that the new placement rules are meant for. The same rule may come to send them elsewhere, or nowhere.
    placed_jobs: tuple[JobResult, ...]


def consequences_of(change: Change) -> Consequences:
    content, impact = change.content, change.impact
    errors = frozenset(each.subject for each in content.tree.errors())
    jobs = [job for rule in impact.rules if rule.is_added for job in rule.jobs]
    results = []
    if jobs and not errors:
        simulation = content.job_simulator.simulate(content.spec)
        for number, job in enumerate(jobs, 1):
            results.append(simulation.submit(job).result)
            simulation.finish(number)
    return Consequences(impact.fingerprint, errors, tuple(results))
