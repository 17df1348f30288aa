"""Refuses specs and edits that no file of qconf could hold."""

import re
from itertools import accumulate

from queueconf.core import edits
from queueconf.core.edits import Edit
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.core.text.inputs import INVALID_XML_CHARS, InputError, check_value_length
from queueconf.schedulers.gridengine.attributes import attributes_of, closest_name, format_suggestion, is_known
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group, why_name_is_refused
from queueconf.schedulers.gridengine.qconf_text import NAME_ATTRIBUTES, without_comment
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import CELL, PARTIAL, SETTINGS, WHOLE
from queueconf.schedulers.gridengine.resolve.entries import is_unchecked

VERSIONS = ("8.1.9",)
MAX_INSTANCES = 200_000
MAX_MEMBERS = 1_000_000


def validate_spec(spec: Spec) -> None:
    if spec.other:
        raise InputError("Grid Engine has no use for “other”. Take that out.")
    for name, text in spec.settings.items():
        _validate_setting(name, text)
    for path in spec.queues:
        validate_name(path)
    for values in (*spec.presets.values(), *(queue.set for queue in spec.queues.values())):
        for name, text in values.items():
            _validate_key(name, text)
    _validate_size(spec)


def validate_name(path: str) -> None:
    """Refuses a name that a spec cannot hold. Any other that qmaster refuses can be stored, and gets a finding."""
    name = path.removeprefix("@")
    if not name.strip():
        raise InputError("A queue or a host group needs a name.")
    if re.search(r"[/@]|^\s|[\s\\]$", name) or not name.isprintable() or len(name) > 1000:
        raise InputError(f"qmaster refuses the name “{path[:100]}”: {why_name_is_refused(path)}.")


def prepare(spec: Spec, edit: Edit) -> Edit:
    match edit:
        case edits.SetValue():
            return _prepare_value(spec, edit)
        case edits.SetPresetValue(value=str(text)):
            _validate_key(edit.name, text)
            if edit.name not in spec.presets.get(edit.preset, {}):
                _validate_attribute("", edit.name)
        case edits.AddQueue(queue=path) | edits.CopyQueue(to=path) | edits.MoveQueue(to=path):
            _validate_new_name(path)
            if not isinstance(edit, edits.AddQueue) and is_group(edit.queue) != is_group(path):
                raise InputError("A host group's name starts with @, and a queue's does not.")
            _validate_size(edit.apply(spec))
        case edits.SetChildren():
            if edit.queue:
                raise InputError("What is below a queue follows from its hostlist.")
            for path in (child for child in edit.children if child not in spec.queues):
                _validate_new_name(path)
        case edits.UsePresets() if is_group(edit.queue) and edit.presets:
            raise InputError("A host group has only its hostlist, so it takes no presets.")
        case edits.SetVersion() if edit.version not in VERSIONS:
            raise InputError(f"queueconf does not model Grid Engine {edit.version}. It knows {', '.join(VERSIONS)}.")
        case edits.SetFile() | edits.SetNodes() | edits.SetSite() | edits.SetLive() | edits.SetScenario():
            raise InputError("Grid Engine has no use for that.")
    return edit


def _prepare_value(spec: Spec, edit: edits.SetValue) -> Edit:
    at = edit.at.model_copy(update={"name": edit.at.name.strip()})
    if at.section is Section.SETTINGS:
        _validate_setting(at.name, edit.value.strip())
        # qconf lists names one to a line.
        return edits.SetValue(at=at, value=" ".join(edit.value.split()))
    if at.section is not Section.QUEUE:
        raise InputError("Grid Engine has no such settings.")
    at = _as_override(at)
    if at.queue not in spec.queues:
        raise InputError(f"There is no queue or host group {at.queue}.")
    _validate_key(at.name, edit.value)
    if spec.text_at(at) is None:
        _validate_attribute(at.queue, at.name)
    prepared = edits.SetValue(at=at, value=(without_comment(edit.value) if is_group(at.queue) else edit.value).strip())
    if at.name == HOSTLIST:
        _validate_size(prepared.apply(spec))
    return prepared


def _as_override(at: Address) -> Address:
    """Turns the address of a key on queue@host into that of the queue's override for the host."""
    queue, _, member = at.queue.partition("@")
    if not (queue and member):
        return at
    key = Key.parse(at.name)
    return at.model_copy(update={"queue": queue, "name": str(key._replace(target=key.target or member))})


def _validate_new_name(path: str) -> None:
    validate_name(path)
    if fault := why_name_is_refused(path):
        raise InputError(f"qmaster refuses the name “{path[:100]}”: {fault}.")


def _validate_attribute(path: str, name: str) -> None:
    key = Key.parse(name)
    if key.attribute == HOSTLIST and key.target is not None:
        raise InputError("A hostlist cannot be overridden.")
    if not (is_known(path, key) or is_unchecked(path, name)) or key.repeat:
        near = closest_name(key.attribute, attributes_of(path))
        noun = "host group" if is_group(path) else "queue"
        raise InputError(f"A {noun} has no attribute “{name}”.{format_suggestion(near)}")


def _validate_setting(name: str, text: str) -> None:
    if name not in SETTINGS:
        raise InputError(f"There is no setting “{name}”. The settings are {', '.join(SETTINGS)}.")
    if name == CELL and text not in (WHOLE, PARTIAL):
        raise InputError(f"The setting {CELL} is either {WHOLE} or {PARTIAL}.")


def _validate_key(name: str, text: str) -> None:
    key = Key.parse(name)
    if not re.fullmatch(r"[A-Za-z_][^\s\[\]#]*", key.attribute) or key.target == "" or not name.isprintable():
        raise InputError(f"“{name}” is neither an attribute, such as slots, nor an override, such as slots[@gpu].")
    if key.attribute in NAME_ATTRIBUTES:
        raise InputError(f"{key.attribute} is the name of the queue or group itself. Rename that instead.")
    check_value_length(name, text)
    if INVALID_XML_CHARS.search(text) or re.search(r"[\r\n]", text.strip()):
        raise InputError(f"The value of {name} must be one line of text.")


def _validate_size(spec: Spec) -> None:
    config = CellConfig(spec)
    for paths, limit, what in (
        (config.queues, MAX_INSTANCES, "queue instances"),
        (config.groups.names, MAX_MEMBERS, "members of host groups, with those of nested groups"),
    ):
        if any(total > limit for total in accumulate(len(config.groups.all_members(path)) for path in paths)):
            raise InputError(f"This is past the limit of {limit:,} {what}.")
