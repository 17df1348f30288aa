"""What people wrote, compared."""

from dataclasses import dataclass

from queueconf.core.diff import differences
from queueconf.core.edits import SetChildren, SetValue, apply_edits
from queueconf.core.resources import Resources
from queueconf.core.spec import Address, Spec
from queueconf.web.changes.models import Change
from queueconf.web.changes.wording import LIVE, NODES, SITE, VERSION, children_of, live_summary, subject, waiver_of


@dataclass(frozen=True)
class Authored:
    """One difference. It has no address where it is about something other than one key."""

    subject: str
    before: str | None
    after: str | None
    address: Address | None = None
    is_waiver: bool = False


@dataclass(frozen=True)
class Overlap:
    """Something that was published since a change's base, and that replaying the change would overwrite."""

    subject: str
    base: str | None
    published: str | None
    replayed: str | None


def authored_differences(old: Spec, new: Spec) -> list[Authored]:
    before, after = _wholes(old), _wholes(new)
    waivers = set(map(waiver_of, old.waivers + new.waivers))
    wholes = [
        Authored(name, before.get(name), after.get(name), is_waiver=name in waivers)
        for name in before | after
        if before.get(name) != after.get(name)
    ]
    return wholes + [
        Authored(subject(each.address), each.before, each.after, each.address) for each in differences(old, new)
    ]


def overlaps(change: Change) -> list[Overlap]:
    latest = change.cluster.latest.content.spec
    published = {(each.subject, each.address): each for each in authored_differences(change.base.content.spec, latest)}
    if gone := removed_queues(change):
        return [Overlap(path, "a queue", None, "cannot be replayed") for path in gone]
    return [
        Overlap(ours.subject, theirs.before, theirs.after, ours.after)
        for ours in authored_differences(latest, apply_edits(latest, change.edits))
        if (theirs := published.get((ours.subject, ours.address)))
    ]


def removed_queues(change: Change) -> list[str]:
    """Those that the change edits, and that a later revision has removed."""
    base, latest = change.base.content.spec.queues, change.cluster.latest.content.spec.queues
    edited = [each.at.queue for each in change.edits if isinstance(each, SetValue)]
    edited += [each.queue for each in change.edits if isinstance(each, SetChildren)]
    return [path for path in dict.fromkeys(edited) if path in base and path not in latest]


def _wholes(spec: Spec) -> dict[str, str | None]:
    """All that is authored besides keys, as text by subject."""
    return {
        VERSION: spec.version,
        NODES: _nodes(spec),
        SITE: _site(spec),
        LIVE: _live(spec),
        **{children_of(path): ", ".join(names) for path, names in spec.children().items()},
        **{waiver_of(each): each.reason for each in spec.waivers},
    }


def _nodes(spec: Spec) -> str | None:
    lines = [
        f"{group.count:,} × {Resources.parse(group.resources)} ({group.resources})"
        + (f", labelled {group.label}" if group.label else "")
        for group in spec.nodes
    ]
    return "\n".join(lines) or None


def _live(spec: Spec) -> str | None:
    if spec.live is None:
        return None
    lines = [
        f"{each.path}: {'dynamic ' * each.dynamic}{'leaf' if each.leaf else 'parent'}"
        + f", {each.state}" * bool(each.state)
        + f", applications: {each.applications:,}" * bool(each.applications)
        + f", held back: {each.held_back:,}" * bool(each.held_back)
        for each in spec.live
    ]
    return "\n".join([live_summary(spec.live), *lines])


def _site(spec: Spec) -> str | None:
    if spec.site is None:
        return None
    return f"supplied, with final {', '.join(spec.site.final)}" if spec.site.final else "supplied"
