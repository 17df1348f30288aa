"""Warns of ACLs that keep nobody out. YARN admits whoever passes either ACL, on the queue or on any ancestor."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from queueconf.core.results.findings import Fix
from queueconf.core.spec.paths import DOTTED_KEYS
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import ParsedKey
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.values.acl import Acl
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts, for_each_key

ADMIN_ACL = "yarn.admin.acl"
NOBODY = " "


class Restriction(NamedTuple):
    """An ACL that does not let everyone in."""

    # For an ACL in a template, the static queue that its queues are created under.
    path: str
    name: str
    in_template: bool
    # The highest queue that lets everyone in all the same, or "".
    defeated_by: str

    def __str__(self) -> str:
        return f"the queues created under {self.path}" if self.in_template else self.path


def ineffective_acls(facts: TreeFacts) -> Iterator[DraftWarning]:
    restrictions = _restrictions(facts)
    enabled = facts.tree.settings.value(keys.ACL_ENABLE)
    if restrictions and not enabled.value and not enabled.assumed:
        message = (
            f"{keys.ACL_ENABLE} is not true in {keys.SITE_FILE}, so no ACL is checked. "
            f"Anyone can submit, and kill anyone's jobs, in {_list_queues(restrictions)}."
        )
        yield DraftWarning("acls-off", message, key=keys.ACL_ENABLE, site=True)
        return
    if keys.AUTHORIZER in facts.tree.settings.unmodelled_keys():
        return
    by_open_queue: dict[str, list[Restriction]] = {}
    for restriction in restrictions:
        if restriction.defeated_by:
            by_open_queue.setdefault(restriction.defeated_by, []).append(restriction)
    for path, defeated in by_open_queue.items():
        yield _open_queue_warning(facts, facts.queues[path], defeated)


def open_admin_acl(facts: TreeFacts) -> Iterator[DraftWarning]:
    """YARN checks yarn.admin.acl before a queue's ACL when someone kills or moves an application."""
    tree = facts.tree
    admins = tree.settings.value(ADMIN_ACL)
    if not tree.get(keys.ACL_ENABLE) or admins.assumed or not admins.value.everyone:
        return
    if restrictions := _restrictions(facts):
        state = "lets everyone in" if ADMIN_ACL in tree.config.site.set else "is not set, and so lets everyone in"
        message = (
            f"{ADMIN_ACL} {state}. In spite of the ACLs of {_list_queues(restrictions)}, anyone can kill any job, "
            f"and run admin commands. Name the cluster's admins there, in {keys.SITE_FILE}."
        )
        yield DraftWarning("admin-acl-open", message, key=ADMIN_ACL, site=True)


@for_each_key(*keys.ACL_NAMES)
def _restrictions(facts: TreeFacts, entry: ParsedKey) -> Iterator[Restriction]:
    queue = facts.nearest_static(entry.path) if entry.template else facts.queues.get(entry.path)
    if queue is None or (entry.template and not queue.creates_queues) or facts.needs_environment(entry.key):
        return
    if not Acl.parse(facts.tree.text(entry.key)).everyone:
        passes = keys.ACL_NAMES if entry.name == keys.SUBMIT_ACL else (keys.ADMINISTER_ACL,)
        open_paths = [above.path for above in queue.lineage() if any(_is_open(above, name) for name in passes)]
        yield Restriction(queue.path, entry.name, bool(entry.template), open_paths[-1] if open_paths else "")


def _is_open(queue: YarnQueue, name: str) -> bool:
    """Whether the queue's own ACL lets everyone in. Below root that takes a *, so most need not be resolved."""
    may_be_open = queue.parent is None or queue.dynamic or "*" in queue.tree.text(queue.key(name))
    return may_be_open and bool(queue.get(name).everyone)


def _list_queues(restrictions: Sequence[Restriction]) -> str:
    return format_list(list(dict.fromkeys(map(str, restrictions))))


def _open_queue_warning(facts: TreeFacts, open_queue: YarnQueue, defeated: list[Restriction]) -> DraftWarning:
    """Words the warning for the highest queue that lets everyone in, and the restrictions below it that it defeats."""
    submit, administer = (
        [restriction for restriction in defeated if restriction.name == name] for name in keys.ACL_NAMES
    )
    names = [name for name in (keys.ACL_NAMES if submit else (keys.ADMINISTER_ACL,)) if open_queue.get(name).everyone]
    default = ", which is the default there" if all(open_queue.key(name) not in facts.raw for name in names) else ""
    victims = {"submit to": submit, "kill anyone's jobs in": administer}
    harms = [f"{harm} {_list_queues(restrictions)}" for harm, restrictions in victims.items() if restrictions]
    message = (
        f"{open_queue.path} lets everyone in by {' and '.join(names)}{default}. Passing one ACL on the way up is "
        f"enough, so in spite of their ACLs anyone can {', and '.join(harms)}."
    )
    fix = _closing_fix(facts, open_queue, names, submit)
    return DraftWarning(
        "acl-restricts-nobody", message, open_queue.path, open_queue.key(names[0]), fix, " ".join(names)
    )


def _closing_fix(
    facts: TreeFacts, open_queue: YarnQueue, names: list[str], restricted: list[Restriction]
) -> Fix | None:
    """Closes the open queue, and opens the branches that relied on it, so that only their own ACLs restrict."""
    put = {open_queue.key(name): NOBODY for name in names}
    stays_open = not restricted and any(above.get(keys.SUBMIT_ACL).everyone for above in open_queue.lineage())
    closed = {restriction.path for restriction in restricted if not restriction.in_template}
    on_the_way = {above for restriction in restricted for above in DOTTED_KEYS.upward(restriction.path)}
    waiting = [] if stays_open else [open_queue]
    while waiting:
        queue = waiting.pop()
        if queue.path in closed or (queue is not open_queue and _is_open(queue, keys.SUBMIT_ACL)):
            continue
        if queue.path not in on_the_way:
            put[queue.key(keys.SUBMIT_ACL)] = "*"
        elif queue.creates_queues:
            return None
        else:
            waiting += queue.children
    label = f"Close {open_queue.path}" + (", and keep the other queues open" if len(put) > len(names) else "")
    return fixes.change_keys(facts.tree, label, put=put)
