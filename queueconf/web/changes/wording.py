"""Edits in words, for titles and the audit trail."""

from collections.abc import Sequence
from typing import assert_never

from django.utils.text import Truncator

from queueconf.core.edits import (
    Edit,
    SetChildren,
    SetLive,
    SetNodes,
    SetSite,
    SetValue,
    SetVersion,
    UnsetValue,
    Unwaive,
    Waive,
)
from queueconf.core.provenance import counted
from queueconf.core.spec import Address, LiveQueue, Section, Waiver

NODES = "the cluster size"
SITE = "the site file"
VERSION = "the scheduler version"
LIVE = "the saved reply"


def subject(address: Address) -> str:
    if address.section is Section.SITE:
        return f"{address.name} in the site file"
    return f"{address.name} of {address.queue}" if address.queue else address.name


def children_of(path: str) -> str:
    return f"the children of {path}"


def waiver_of(waiver: Waiver) -> str:
    return f"the waiver of {_warning(waiver)}"


def live_summary(live: Sequence[LiveQueue]) -> str:
    dynamic, applications = sum(each.dynamic for each in live), sum(each.applications for each in live)
    return f"{counted(dynamic, 'dynamic queue')}, {counted(applications, 'application')}"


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
        case SetVersion():
            return VERSION
        case SetLive():
            return LIVE
        case SetChildren():
            return children_of(edit.queue)
        case Waive() | Unwaive():
            return waiver_of(edit.waiver)
        case _:
            assert_never(edit)


def _describe(edit: Edit) -> str:
    match edit:
        case SetValue():
            return f"set {subject(edit.at)} to “{Truncator(edit.value).chars(60)}”"
        case UnsetValue():
            return f"cleared {subject(edit.at)}"
        case SetVersion():
            return f"set {VERSION} to {edit.version}"
        case SetLive():
            return f"removed {LIVE}" if edit.live is None else f"supplied a saved reply ({live_summary(edit.live)})"
        case Waive():
            return f"waived {_warning(edit.waiver)}: “{Truncator(edit.waiver.reason).chars(60)}”"
        case Unwaive():
            return f"took back {waiver_of(edit.waiver)}"
        case _:
            return f"set {_subject_of(edit)}"


def _warning(waiver: Waiver) -> str:
    return waiver.code + f" on {waiver.queue}" * bool(waiver.queue) + f" for {waiver.key}" * bool(waiver.key)
