"""What people wrote, compared and put into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from django.utils.text import Truncator

from queueconf.core.diff import differences
from queueconf.core.edits import Edit, SetNodes, SetSite, SetValue, UnsetValue, apply_edits
from queueconf.core.resources import Resources
from queueconf.core.spec import Address, Section, Spec
from queueconf.web.changes.models import Change

NODES = "the cluster size"
SITE = "the site file"


@dataclass(frozen=True)
class Authored:
    """One difference. It has no address where it is about the nodes or the site file as a whole."""

    subject: str
    before: str | None
    after: str | None
    address: Address | None = None


@dataclass(frozen=True)
class Overlap:
    """Something that was published since a change's base, and that replaying the change would overwrite."""

    subject: str
    base: str | None
    published: str | None
    replayed: str | None


def authored_differences(old: Spec, new: Spec) -> list[Authored]:
    wholes = [
        Authored(NODES, _nodes(old), _nodes(new)),
        Authored(SITE, _site(old), _site(new)),
    ]
    values = [Authored(subject(each.address), each.before, each.after, each.address) for each in differences(old, new)]
    return [each for each in wholes if each.before != each.after] + values


def overlaps(change: Change) -> list[Overlap]:
    latest = change.cluster.latest.content.spec
    published = {(each.subject, each.address): each for each in authored_differences(change.base.content.spec, latest)}
    return [
        Overlap(ours.subject, theirs.before, theirs.after, ours.after)
        for ours in authored_differences(latest, apply_edits(latest, change.edits))
        if (theirs := published.get((ours.subject, ours.address)))
    ]


def subject(address: Address) -> str:
    if address.section is Section.SITE:
        return f"{address.name} in the site file"
    return f"{address.name} of {address.queue}" if address.queue else address.name


def describe(edits: Sequence[Edit]) -> str:
    more = f" and {len(edits) - 3} more" if len(edits) > 3 else ""
    return ", ".join(map(_describe, edits[:3])) + more


def working_title(edits: Sequence[Edit]) -> str:
    """For a change that nobody has named. It holds no values, since those are still being worked on."""
    subjects = list(dict.fromkeys(map(_subject_of, edits)))
    if not subjects:
        return "No edits"
    return Truncator(subjects[0]).chars(150) + (f" and {len(subjects) - 1} more" if len(subjects) > 1 else "")


def _subject_of(edit: Edit) -> str:
    match edit:
        case SetValue() | UnsetValue():
            return subject(edit.at)
        case SetNodes():
            return NODES
        case SetSite():
            return SITE
        case _:
            assert_never(edit)


def _describe(edit: Edit) -> str:
    if isinstance(edit, SetValue):
        return f"set {subject(edit.at)} to “{Truncator(edit.value).chars(60)}”"
    return f"{'cleared' if isinstance(edit, UnsetValue) else 'supplied'} {_subject_of(edit)}"


def _nodes(spec: Spec) -> str | None:
    lines = [
        f"{group.count:,} × {Resources.parse(group.resources)} ({group.resources})"
        + (f", labelled {group.label}" if group.label else "")
        for group in spec.nodes
    ]
    return "\n".join(lines) or None


def _site(spec: Spec) -> str | None:
    if spec.site is None:
        return None
    return f"supplied, with final {', '.join(spec.site.final)}" if spec.site.final else "supplied"
