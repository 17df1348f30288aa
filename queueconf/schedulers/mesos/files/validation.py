"""Refuses specs and edits that no call could carry."""

import re

from queueconf.core import edits
from queueconf.core.edits import Edit
from queueconf.core.spec.model import Section, Spec
from queueconf.core.text.inputs import INVALID_XML_CHARS, MAX_QUEUES, InputError
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.files.baseline import baseline_of

_RESOURCE = re.compile(r"\S{1,200}")


def validate_spec(spec: Spec) -> None:
    if spec.other:
        raise InputError("Mesos has no use for “other”. Take that out.")
    for role, queue in spec.queues.items():
        if (parent := roles.parent_of(roles.placeable(role))) and parent not in spec.queues:
            raise InputError(f"{role} is listed without its parent. Add “{parent}: {{}}” before it.")
        _vet_values(queue.set)
    for values in (spec.settings, *spec.presets.values()):
        _vet_values(values)
    for role in spec.usage.paths() if spec.usage else ():
        roles.placeable(role)
    baseline_of(spec)


def _vet_values(values: dict[str, str]) -> None:
    for name, text in values.items():
        if INVALID_XML_CHARS.search(name + text):
            raise InputError(f"{name!a} or its value holds a control character.")


def prepare(spec: Spec, edit: Edit) -> Edit:
    match edit:
        case edits.SetValue():
            at = edit.at.model_copy(update={"name": edit.at.name.strip()})
            _vet_values({at.name: edit.value})
            if spec.text_at(at) is None:
                _vet_name(at.section, at.name)
            return edits.SetValue(at=at, value=edit.value)
        case edits.SetPresetValue() if edit.value is not None:
            _vet_values({edit.name: edit.value})
            _vet_name(Section.QUEUE, edit.name)
        case edits.AddQueue() | edits.MoveQueue() | edits.CopyQueue():
            _vet_arrivals(spec, edit.apply(spec))
        case edits.SetChildren():
            _vet_arrivals(spec, edit.apply(spec), may_be_faulty=True)
        case edits.SetVersion() if edit.version not in keys.VERSIONS:
            raise InputError(f"queueconf does not model Mesos {edit.version}. It knows {', '.join(keys.VERSIONS)}.")
        case edits.SetUsage() if edit.usage:
            for role in edit.usage.paths():
                roles.placeable(role)
        case edits.SetNodes() | edits.SetSite() | edits.SetLive() | edits.SetScenario() | edits.SetFile():
            raise InputError("Mesos has no use for that. What is known of its cluster comes from the usage snapshot.")
    return edit


def _vet_name(section: Section, name: str) -> None:
    if section is not Section.QUEUE:
        if section is not Section.SETTINGS or name not in (keys.WHITELIST, keys.FORCE):
            raise InputError(f"Mesos has no setting “{name}”. It has {keys.FORCE} and {keys.WHITELIST}.")
    elif not (keys.is_role_key(name) and _RESOURCE.fullmatch(name)):
        raise InputError(f"A role has no “{name}”. It has weight, and keys such as limits.cpus and guarantees.mem.")


def _vet_arrivals(before: Spec, after: Spec, *, may_be_faulty: bool = False) -> None:
    """An uploaded file may bring a faulty name, which then gets its finding. A name that is typed is refused."""
    if len(after.queues) > MAX_QUEUES:
        raise InputError(f"This is past the limit of {MAX_QUEUES:,} roles.")
    for role in after.queues:
        if role not in before.queues and (why := roles.fault(roles.placeable(role))) and not may_be_faulty:
            raise InputError(f"“{role}” cannot name a role: {why}.")
