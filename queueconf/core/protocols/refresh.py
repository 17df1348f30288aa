"""Prepares two specs for checking a refresh, in which a scheduler that runs the old one reads the new one."""

from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree
from queueconf.core.spec.model import Spec


def why_no_verdict(scheduler: Scheduler, old_spec: Spec, old: Tree, new_spec: Spec) -> str | None:
    """Returns a clause on why no such refresh could happen, or None if it could. `old` is `old_spec` resolved."""
    if old_spec.version != new_spec.version:
        return "another version takes a restart"
    if old.errors():
        return f"{scheduler.title} would not have started with that"
    return None


def with_shared_site(old: Spec, new: Spec) -> tuple[Spec, Spec]:
    """If either spec has a whole site file, fills each spec's missing site keys from the other's.

    A whole file describes the cluster, and so holds for both sides. A single key may be part of the change.
    """
    if not any(spec.site and spec.site.whole for spec in (old, new)):
        return old, new
    return _with_site_from(old, new), _with_site_from(new, old)


def _with_site_from(spec: Spec, other: Spec) -> Spec:
    return spec.model_copy(update={"site": spec.site.completed_from(other.site) if spec.site else other.site})
