"""Checks a submission against the queue ACLs and the priority ACL, before the scheduler sees it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from queueconf.core.results.traces import StepResult
from queueconf.core.spec.events import Submission
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve import config, targets, templates
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.queue_creation import CannotCreate, find_creation_path
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace
from queueconf.schedulers.yarn.values.acl import Acl

PRIORITIES = "acl_application_max_priority"
HIGHEST_PRIORITY = "yarn.cluster.max-application-priority"


class QueueAcl(NamedTuple):
    path: str
    name: str
    acl: Acl
    key: str


def check_priority(queue: YarnQueue, job: Submission, trace: Trace) -> None:
    if not (queue.is_leaf and queue.has_registered_acls and queue.get(PRIORITIES)):
        return
    enabled = queue.tree.settings.as_scheduler_sees(keys.ACL_ENABLE)
    if enabled.value:
        _check_priority(queue, job, trace)
    elif enabled.assumed:
        _note_if_rejected(queue.tree, partial(_check_priority, queue, job), trace)


def _note_if_rejected(tree: YarnTree, check: Callable[[Trace], None], trace: Trace) -> None:
    """Runs a check as if ACLs were on, and notes if it rejects the job. This is for when they are only assumed off."""
    with_acls = Trace(tree)
    with suppress(Rejected):
        check(with_acls)
    if doubts := with_acls.open_doubts or with_acls.possible_rejections:
        trace.may_reject("It may be rejected if ACLs are on", doubts[0].text, keys.ACL_ENABLE)
    elif with_acls.steps and with_acls.steps[-1].result is StepResult.REJECTED:
        trace.may_reject("It is rejected if ACLs are on", with_acls.steps[-1].text, keys.ACL_ENABLE)


def _check_priority(queue: YarnQueue, job: Submission, trace: Trace) -> None:
    key = queue.deciding_key(PRIORITIES)
    grants = (grant for grant in queue.get(PRIORITIES) if grant.acl.admits(job.user, job.groups))
    own = sorted(grants, key=lambda grant: -grant.maximum)
    if not own:
        trace.reject(f"{job.user} may use no priority in {queue.path}", f"no entry of {PRIORITIES} names them", key)
    if own[-1].default is None:
        trace.reject(f"{job.user} has no default priority in {queue.path}", "their entry lacks default_priority", key)
    highest = queue.tree.settings.in_site(HIGHEST_PRIORITY)
    priority = min(own[-1].default, highest.value)
    if priority > own[0].maximum:
        trace.reject(f"{job.user} may not use their default priority, {priority}", f"at most {own[0].maximum}", key)
    if highest.assumed and own[-1].default > own[0].maximum:
        text = f"It is rejected if the cluster has priorities above {own[0].maximum}"
        trace.may_reject(text, f"{job.user} may use no more, and their default is {own[-1].default}", HIGHEST_PRIORITY)


def check_acls(tree: YarnTree, name: str, job: Submission, trace: Trace) -> None:
    enabled = tree.settings.value(keys.ACL_ENABLE)
    if enabled.value:
        _check_acls(tree, name, job, trace)
        return
    why = tree.config.why_assumed_off(keys.ACL_ENABLE) if enabled.assumed else f"{keys.ACL_ENABLE} is off"
    trace.add(StepResult.ALLOWED, "ACLs are not checked", why, keys.ACL_ENABLE)
    if enabled.assumed:
        _note_if_rejected(tree, partial(_check_acls, tree, name, job), trace)


def _check_acls(tree: YarnTree, name: str, job: Submission, trace: Trace) -> None:
    if effect := tree.settings.unmodelled_keys().get(keys.AUTHORIZER):
        trace.doubt(effect, "that is not modelled", keys.AUTHORIZER)
    queue = tree.named(name)
    try:
        acls = [] if queue else list(_template_acls(tree, name))
    except CannotCreate:
        return  # The scheduler rejects it, and says why.
    acls += existing_acls(tree, queue.path if queue else name)
    for entry in acls:
        if who := entry.acl.admits(job.user, job.groups):
            text = f"{who[0].upper()}{who[1:]} may submit"
            trace.add(StepResult.ALLOWED, text, f"by {entry.name} of {entry.path}", entry.key)
            return
    detail = "neither ACL admits them, on the queue or any ancestor"
    if queue and not queue.has_registered_acls:
        detail += "; once a dynamic queue exists, YARN leaves out its own ACLs until the next refresh"
    if unknown := next((entry for entry in acls if entry.key in tree.config.unresolved), None):
        variable = f"${{{tree.config.unresolved[unknown.key]}}}"
        trace.doubt(f"{variable} may admit {job.user}", "no given file defines it", unknown.key)
    key = next((entry.key for entry in acls if entry.key in tree.config.raw), "")
    trace.reject(f"{job.user} may not submit to {queue.path if queue else name}", detail, key)


def admits_without_templates(tree: YarnTree, path: str, job: Submission) -> bool:
    """Whether the job would get in without the ACLs that templates give a new queue."""
    enabled = tree.settings.value(keys.ACL_ENABLE)
    if not (enabled.value or enabled.assumed):
        return True
    return any(queue_acl.acl.admits(job.user, job.groups) for queue_acl in existing_acls(tree, path))


def existing_acls(tree: YarnTree, path: str) -> Iterator[QueueAcl]:
    """Yields a queue's and its ancestors' ACLs. YARN climbs the path as spelt, so a partial one meets no ancestor."""
    while path:
        if (queue := tree.hidden_queues.get(path) or tree.find(path)) and queue.has_registered_acls:
            yield from (QueueAcl(path, name, queue.get(name), queue.deciding_key(name)) for name in keys.ACL_NAMES)
        path = path.rpartition(".")[0]


def _template_acls(tree: YarnTree, name: str) -> Iterator[QueueAcl]:
    """Yields the ACLs that templates would give a queue that does not exist yet, and its missing parents."""
    path = targets.trim_path(name)
    parent_path = path.rpartition(".")[0]
    if not parent_path:
        raise CannotCreate("it has no parent")
    parent = tree.find(parent_path)
    for new_path in [path, *([] if parent else reversed(find_creation_path(tree, parent_path).missing))]:
        new_parent = new_path.rpartition(".")[0]
        for acl_name in keys.ACL_NAMES:
            if parent and parent.is_v1_parent:
                candidates = templates.v1_candidate_keys(new_parent, new_path, acl_name)
            else:
                candidates = templates.v2_candidate_keys(
                    tree.config, new_parent, new_path, acl_name, leaf=new_path == path
                )
            if found := next((key for key in candidates if not key.blocked and key.key in tree.config.raw), None):
                text = (
                    tree.config.raw[found.key] if found.variables is config.VariableScope.NONE else tree.text(found.key)
                )
                yield QueueAcl(f"the new {new_path}", acl_name, Acl.parse(text), found.key)
