"""Resolves who may use a queue: anyone in its own ACL or an ancestor's. Whoever may administer may also submit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from queueconf.core.results.provenance import Candidate, CandidateStatus, Resolved, Source
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.lookup import look_up
from queueconf.schedulers.yarn.resolve.property_row import Property
from queueconf.schedulers.yarn.values.acl import Acl

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue

_ONLY_AT_CREATION = "admits the job that creates the queue; YARN then leaves it out until the next refresh"


class _Grant(NamedTuple):
    """An ACL, of this queue or an ancestor, that admits someone."""

    path: str
    name: str
    acl: Resolved


def resolve_acl(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    """Returns the queue's own ACL. Its `combined` field has everyone who gets in, through ancestors too."""
    own = look_up(queue, row)
    grants = list(_other_grants(queue, row.name))
    if queue.has_registered_acls and own.value != Acl():
        grants.insert(0, _Grant(queue.path, row.name, own))
    return replace(own, combined=_apply_site_settings(queue, _combine_grants(queue, row.name, own, grants)))


def _other_grants(queue: "YarnQueue", name: str) -> Iterator[_Grant]:
    """Yields the other ACLs that admit someone to the queue, nearest first."""
    for holder in queue.lineage():
        for other in keys.ACL_NAMES if name == keys.SUBMIT_ACL else [keys.ADMINISTER_ACL]:
            if holder.has_registered_acls and (holder, other) != (queue, name) and holder.get(other) != Acl():
                yield _Grant(holder.path, other, holder.value(other))


def _combine_grants(queue: "YarnQueue", name: str, own: Resolved, grants: list[_Grant]) -> Resolved:
    deciding = [grant for grant in grants if grant.acl.value.everyone][:1] or grants
    ancestors = list(dict.fromkeys(grant.path for grant in deciding if grant.path != queue.path))
    is_own = any(grant.acl is own for grant in deciding)
    if is_own or not deciding:
        source, note = own.source, f"with {format_list(ancestors)}" if ancestors else own.note
    else:
        is_default = all(grant.acl.source is Source.DEFAULT for grant in deciding)
        source = Source.DEFAULT if is_default else Source.INHERITED
        note = f"through {format_list(ancestors)}" if ancestors else f"through its {keys.ADMINISTER_ACL}"
    chain = [
        *_own_candidates(queue, own, is_alone=not grants or is_own),
        *(_grant_as_candidate(grant, name) for grant in grants if grant.acl is not own),
    ]
    assumed = own.assumed.union(*(grant.acl.assumed for grant in grants))
    return Resolved(Acl.union([grant.acl.value for grant in grants]), source, note, tuple(chain), assumed=assumed)


def _own_candidates(queue: "YarnQueue", own: Resolved, *, is_alone: bool) -> Iterator[Candidate]:
    for candidate in own.candidates:
        if candidate.status is not CandidateStatus.WINS or (is_alone and queue.has_registered_acls):
            yield candidate
        elif candidate.origin and queue.has_registered_acls:
            yield candidate._replace(
                status=CandidateStatus.ADDS, why="an ACL only adds to the others, and restricts nobody"
            )
        elif candidate.origin:
            yield candidate._replace(status=CandidateStatus.LOSES, why=_ONLY_AT_CREATION)


def _grant_as_candidate(grant: _Grant, name: str) -> Candidate:
    winner = grant.acl.winner
    assert winner
    why = f"admits {grant.acl.value}" + ("" if winner.origin else ", by default")
    if grant.name != name:
        why += f", in {keys.ADMINISTER_ACL}"
    return Candidate(
        grant.path, winner.text if winner.origin else grant.acl.value.plain(), CandidateStatus.ADDS, why, winner.origin
    )


def _apply_site_settings(queue: "YarnQueue", combined: Resolved) -> Resolved:
    """Rewords the result where ACLs are switched off, or where another authorizer decides."""
    switch, authorizer = queue.tree.input(keys.ACL_ENABLE), queue.tree.input(keys.AUTHORIZER)
    if switch.resolved.value and not authorizer.resolved.value.endswith(".ConfiguredYarnAuthorizer"):
        return replace(combined, spelling=f"cannot tell (the ACLs admit {combined.value})", inputs=(authorizer,))
    if switch.resolved.value or combined.value.everyone:
        return combined
    state = "assumed off" if switch.resolved.assumed else "off"
    return replace(
        combined,
        spelling=f"everyone (ACLs are {state}; otherwise {combined.value})",
        inputs=(switch,),
        assumed=combined.assumed | switch.resolved.assumed,
    )
