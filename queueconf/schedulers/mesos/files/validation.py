"""Refuses specs and edits that no call could carry."""

import re

from queueconf.core import edits
from queueconf.core.edits import Edit
from queueconf.core.spec.model import Section, Spec
from queueconf.core.text.inputs import INVALID_XML_CHARS, MAX_QUEUES, InputError
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.files.write import baseline_of

_RESOURCE = re.compile(r"\S{1,200}")


def validate_spec(spec: Spec) -> None:
    if spec.other:
        raise InputError("Mesos has no use for “other”. Take that out.")
    for role, queue in spec.queues.items():
        if (parent := roles.parent_of(roles.require_storable(role))) and parent not in spec.queues:
            raise InputError(f"{role} is listed without its parent. Add “{parent}: {{}}” before it.")
        _validate_values(queue.set)
    for values in (spec.settings, *spec.presets.values()):
        _validate_values(values)
    for role in spec.usage.paths() if spec.usage else ():
        roles.require_storable(role)
    baseline_of(spec)


def _validate_values(values: dict[str, str]) -> None:
    for name, text in values.items():
        if INVALID_XML_CHARS.search(name + text):
            raise InputError(f"{name!a} or its value holds a control character.")


def prepare(spec: Spec, edit: Edit) -> Edit:
    match edit:
        case edits.SetValue():
            at = edit.at.model_copy(update={"name": edit.at.name.strip()})
            _validate_values({at.name: edit.value})
            if spec.text_at(at) is None:
                _validate_key(at.section, at.name)
            return edits.SetValue(at=at, value=edit.value)
        case edits.SetPresetValue() if edit.value is not None:
            _validate_values({edit.name: edit.value})
            _validate_key(Section.QUEUE, edit.name)
        case edits.AddQueue() | edits.MoveQueue() | edits.CopyQueue():
            _validate_new_roles(spec, edit.apply(spec))
        case edits.SetChildren():
            _validate_new_roles(spec, edit.apply(spec), may_be_faulty=True)
        case edits.SetVersion() if edit.version not in keys.VERSIONS:
            raise InputError(f"queueconf does not model Mesos {edit.version}. It knows {', '.join(keys.VERSIONS)}.")
        case edits.SetUsage() if edit.usage:
            for role in edit.usage.paths():
                roles.require_storable(role)
        case edits.SetNodes() | edits.SetSite() | edits.SetLive() | edits.SetScenario() | edits.SetFile():
            raise InputError("Mesos has no use for that. What is known of its cluster comes from the usage snapshot.")
    return edit


def _validate_key(section: Section, name: str) -> None:
    if section is not Section.QUEUE:
        if section is not Section.SETTINGS or name not in (keys.WHITELIST, keys.FORCE):
            raise InputError(f"Mesos has no setting “{name}”. It has {keys.FORCE} and {keys.WHITELIST}.")
    elif not (keys.is_role_key(name) and _RESOURCE.fullmatch(name)):
        raise InputError(f"A role has no “{name}”. It has weight, and keys such as limits.cpus and guarantees.mem.")


def _validate_new_roles(before: Spec, after: Spec, *, may_be_faulty: bool = False) -> None:
    """Checks the names of new roles. A typed name must be valid; an upload's faulty one gets a finding instead."""
    if len(after.queues) > MAX_QUEUES:
        raise InputError(f"This is past the limit of {MAX_QUEUES:,} roles.")
    for role in after.queues:
        why = "" if role in before.queues else roles.why_refused(roles.require_storable(role))
        if why and not may_be_faulty:
            raise InputError(f"“{role}” cannot name a role: {why}.")
