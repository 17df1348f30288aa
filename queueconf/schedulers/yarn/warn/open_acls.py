"""ACLs that keep nobody out. YARN admits whoever passes either ACL, on the queue or on any ancestor."""

from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.results.findings import Fix
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.keys import AUTHORIZER
from queueconf.schedulers.yarn.resolve.acls import ACL_ENABLE, ADMINISTER, SUBMIT
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.templates import ACL_NAMES
from queueconf.schedulers.yarn.resolve.unmodelled_keys import unmodelled_keys
from queueconf.schedulers.yarn.values.acl import Acl
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts

ADMIN_ACL = "yarn.admin.acl"
NOBODY = " "


class Restriction(NamedTuple):
    # For a template, the listed queue that its queues are created under.
    queue: YarnQueue
    name: str
    in_template: bool

    def __str__(self) -> str:
        return f"the queues created under {self.queue.path}" if self.in_template else self.queue.path


def ineffective_acls(survey: TreeFacts) -> Iterator[DraftWarning]:
    restrictions = list(_restrictions(survey))
    enabled = survey.tree.settings.value(ACL_ENABLE)
    if restrictions and not enabled.value and not enabled.assumed:
        message = (
            f"{ACL_ENABLE} is not true in {keys.SITE_FILE}, so no ACL is checked. "
            f"Anyone can submit, and kill anyone's jobs, in {_places(restrictions)}."
        )
        yield DraftWarning("acls-off", message, key=ACL_ENABLE, site=True)
        return
    if AUTHORIZER in unmodelled_keys(survey.tree):
        return
    by_opener: dict[YarnQueue, list[Restriction]] = {}
    for each in restrictions:
        passes = ACL_NAMES if each.name == SUBMIT else (ADMINISTER,)
        openers = [queue for queue in each.queue.lineage() if any(_is_open(queue, name) for name in passes)]
        if openers:
            by_opener.setdefault(openers[-1], []).append(each)
    for opener, defeated in by_opener.items():
        yield _opened(survey, opener, defeated)


def open_admin_acl(survey: TreeFacts) -> Iterator[DraftWarning]:
    """YARN asks this ACL before a queue's when someone kills or moves an application."""
    tree = survey.tree
    admins = tree.settings.value(ADMIN_ACL)
    if not tree.get(ACL_ENABLE) or admins.assumed or not admins.value.everyone:
        return
    if restrictions := list(_restrictions(survey)):
        state = "lets everyone in" if ADMIN_ACL in tree.config.site.set else "is not set, and so lets everyone in"
        message = (
            f"{ADMIN_ACL} {state}. In spite of the ACLs of {_places(restrictions)}, anyone can kill any job, and run "
            f"admin commands. Name the cluster's admins there, in {keys.SITE_FILE}."
        )
        yield DraftWarning("admin-acl-open", message, key=ADMIN_ACL, site=True)


def _restrictions(survey: TreeFacts) -> Iterator[Restriction]:
    for entry in survey.in_use:
        if entry.name in ACL_NAMES and not survey.is_unknown(entry.key):
            queue = survey.nearest(entry.path) if entry.template else survey.queues.get(entry.path)
            used = queue and (not entry.template or queue.creates_queues)
            if queue and used and not Acl.parse(survey.tree.text(entry.key)).everyone:
                yield Restriction(queue, entry.name, bool(entry.template))


def _is_open(queue: YarnQueue, name: str) -> bool:
    return bool(queue.get(name).everyone)


def _places(restrictions: list[Restriction]) -> str:
    return format_list(list(dict.fromkeys(map(str, restrictions))))


def _opened(survey: TreeFacts, opener: YarnQueue, defeated: list[Restriction]) -> DraftWarning:
    submit, administer = ([each for each in defeated if each.name == name] for name in ACL_NAMES)
    names = [name for name in (ACL_NAMES if submit else (ADMINISTER,)) if _is_open(opener, name)]
    default = ", which is the default there" * all(opener.key(name) not in survey.raw for name in names)
    harms = [
        *([f"submit to {_places(submit)}"] if submit else []),
        *([f"kill anyone's jobs in {_places(administer)}"] if administer else []),
    ]
    message = (
        f"{opener.path} lets everyone in by {' and '.join(names)}{default}. Passing one ACL on the way up is enough, "
        f"so in spite of their ACLs anyone can {', and '.join(harms)}."
    )
    fix = _closing(survey, opener, names, submit)
    return DraftWarning("acl-restricts-nobody", message, opener.path, opener.key(names[0]), fix, " ".join(names))


def _closing(survey: TreeFacts, opener: YarnQueue, names: list[str], restricted: list[Restriction]) -> Fix | None:
    """Closes the opener, and opens the branches that relied on it, so that only the ACLs as written lock anyone out."""
    put = {opener.key(name): NOBODY for name in names}
    stays_open = not restricted and any(_is_open(each, SUBMIT) for each in opener.lineage())
    closed = {each.queue for each in restricted if not each.in_template}
    on_the_way = {above for each in restricted for above in each.queue.lineage()}
    waiting = [] if stays_open else [opener]
    while waiting:
        queue = waiting.pop()
        if queue in closed or (queue is not opener and _is_open(queue, SUBMIT)):
            continue
        if queue not in on_the_way:
            put[queue.key(SUBMIT)] = "*"
        elif queue.creates_queues:
            return None
        else:
            waiting += queue.children
    label = f"Close {opener.path}" + ", and keep the other queues open" * (len(put) > len(names))
    return fixes.change_keys(survey.tree, label, put=put)
