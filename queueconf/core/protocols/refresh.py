"""When a refresh has a verdict at all, and what its two sides share."""

from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree
from queueconf.core.spec.model import Spec


def why_no_verdict(scheduler: Scheduler, old_spec: Spec, old: Tree, new_spec: Spec) -> str | None:
    """A clause that says why no scheduler could refresh from the one to the other. `old` is `old_spec` resolved."""
    if old_spec.version != new_spec.version:
        return "another version takes a restart"
    if old.errors():
        return f"{scheduler.title} would not have started with that"
    return None


def with_shared_site(old: Spec, new: Spec) -> tuple[Spec, Spec]:
    """A whole file describes the cluster, and so fills the other side's gaps. A single key may be a change."""
    if not any(spec.site and spec.site.whole for spec in (old, new)):
        return old, new
    return _completed(old, new), _completed(new, old)


def _completed(spec: Spec, other: Spec) -> Spec:
    return spec.model_copy(update={"site": spec.site.completed_from(other.site) if spec.site else other.site})
