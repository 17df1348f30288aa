"""Sums up what a change does, so that a rebase can tell whether it still does what its approvers saw."""

from typing import NamedTuple

from queueconf.core.results.traces import JobResult
from queueconf.web.apps.changes.models import Change


class Consequences(NamedTuple):
    """Compared before and after a rebase. The approvals are kept only if the two are equal."""

    impact_fingerprint: str
    # What the scheduler refuses, as subjects of findings.
    errors: frozenset[tuple[str, str, str]]
    # The results of sample jobs for the added placement rules. On a new base, a rule may place them elsewhere.
    placed_jobs: tuple[JobResult, ...]


def consequences_of(change: Change) -> Consequences:
    content, impact = change.content, change.impact
    errors = frozenset(error.subject for error in content.tree.errors())
    jobs = [job for rule in impact.rules if rule.is_added for job in rule.jobs]
    results = []
    if jobs and not errors:
        simulation = content.job_simulator.simulate(content.spec)
        for number, job in enumerate(jobs, 1):
            results.append(simulation.submit(job).result)
            simulation.finish(number)
    return Consequences(impact.fingerprint, errors, tuple(results))
