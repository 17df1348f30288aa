"""Edits in words, for titles and the audit trail."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from queueconf.core import edits
from queueconf.core.edits import Edit
from queueconf.core.spec.model import Address, LiveQueue, Section, Waiver
from queueconf.core.spec.paths import BY_SEPARATOR
from queueconf.core.spec.usage import Usage
from queueconf.core.text.words import format_count
from queueconf.core.variables.layers import format_yaml_value, variable_name

NODES = "the cluster size"
SITE = "the site file"
VERSION = "the scheduler version"
LIVE = "the saved reply"
USAGE = "the usage snapshot"
SALT = "the Salt state"
LAYERS = "the order of the layers"
LAYOUT = "the comments and layout"
NAMES_IN_FILES = "the names in the files"
_LONGEST_QUOTE = 60


def key_named(address: Address) -> str:
    if address.section is Section.SITE:
        return f"{address.name} in the site file"
    return f"{address.name} of {address.queue}" if address.queue else address.name


def children_of(path: str) -> str:
    return f"the children of {path}" if path else "the top level"


def waiver_of(waiver: Waiver) -> str:
    return f"the waiver of {_warning(waiver)}"


def live_summary(live: Sequence[LiveQueue]) -> str:
    dynamic, applications = sum(each.dynamic for each in live), sum(each.applications for each in live)
    return f"{format_count(dynamic, 'dynamic queue')}, {format_count(applications, 'application')}"


def usage_summary(usage: Usage) -> str:
    hosts = [format_count(usage.hosts, "host")] * (usage.capacity is not None)
    return ", ".join([f"from {' and '.join(usage.sources) or 'no reply'}", *hosts])


def presets_of(path: str) -> str:
    return f"the presets of {path}"


def preset_named(preset: str, key: str = "") -> str:
    return f"{key} in " * bool(key) + f"the preset {preset}"


def layer_named(layer: str, path: tuple[str, ...] = ()) -> str:
    return (f"{variable_name(path)} in " if path else "") + f"the layer {layer}"


def scenario_named(name: str) -> str:
    return f"the scenario “{name}”"


def file_named(name: str) -> str:
    return f"the file {name}"


_RESHAPING = edits.AddQueue | edits.MoveQueue | edits.CopyQueue | edits.RemoveQueue


def describe_step(step: Sequence[Edit]) -> str:
    """A step that reshapes the tree is told by that, without the keys that follow from it."""
    if step and isinstance(step[0], _RESHAPING):
        step = [each for each in step if type(each) is type(step[0])]
    more = f" and {len(step) - 3:,} more" if len(step) > 3 else ""
    return ", ".join(_words(edit).deed for edit in step[:3]) + more


def subject_of(edit: Edit) -> str:
    return _words(edit).subject


def working_title(every: Sequence[Edit]) -> str:
    """For a change that nobody has named. It holds no values, since those are still being worked on."""
    subjects = list(dict.fromkeys(map(_title_of, every)))
    if not subjects:
        return "No edits"
    return _cut(subjects[0], 150) + (f" and {len(subjects) - 1} more" if len(subjects) > 1 else "")


def _title_of(edit: Edit) -> str:
    """A queue's path alone would not say what becomes of it."""
    words = _words(edit)
    return words.deed.replace(words.verb, words.verb.capitalize(), 1) if isinstance(edit, _RESHAPING) else words.subject


class _Words(NamedTuple):
    subject: str
    verb: str
    rest: str = ""

    @property
    def deed(self) -> str:
        return f"{self.verb} {self.subject}{self.rest}"


def _setting(subject: str, value: str | None) -> _Words:
    return _Words(subject, "cleared") if value is None else _Words(subject, "set", f" to {_quoted(value)}")


def _words(edit: Edit) -> _Words:
    match edit:
        case edits.SetValue():
            return _setting(key_named(edit.at), edit.value)
        case edits.UnsetValue():
            return _setting(key_named(edit.at), None)
        case edits.SetChildren():
            return _Words(children_of(edit.queue), "set")
        case edits.AddQueue():
            return _Words(edit.queue, "added")
        case edits.RemoveQueue():
            return _Words(edit.queue, "removed")
        case edits.CopyQueue():
            return _Words(edit.to, "added", f" as a copy of {edit.queue}")
        case edits.MoveQueue():
            # Without a spec the separator is not known, and "moved" is never wrong.
            stays = all(each.parent(edit.queue) == each.parent(edit.to) for each in BY_SEPARATOR.values())
            return _Words(edit.queue, "renamed" if stays else "moved", f" to {edit.to}")
        case edits.PlaceQueue():
            return _Words(edit.queue, "put", f" in place {edit.position + 1:,}")
        case edits.AddPreset():
            return _Words(preset_named(edit.preset), "added")
        case edits.RemovePreset():
            return _Words(preset_named(edit.preset), "removed")
        case edits.RenamePreset():
            return _Words(preset_named(edit.preset), "renamed", f" to {edit.to}")
        case edits.SetPresetValue():
            return _setting(preset_named(edit.preset, edit.name), edit.value)
        case edits.UsePresets():
            return _setting(presets_of(edit.queue), ", ".join(edit.presets) or None)
        case edits.AddLayer():
            return _Words(layer_named(edit.layer), "added")
        case edits.RemoveLayer():
            return _Words(layer_named(edit.layer), "removed")
        case edits.RenameLayer():
            return _Words(layer_named(edit.layer), "renamed", f" to {edit.to}")
        case edits.PlaceLayer():
            return _Words(layer_named(edit.layer), "put", f" in place {edit.position + 1:,}")
        case edits.SetVariable():
            return _setting(layer_named(edit.layer, edit.path), format_yaml_value(edit.value))
        case edits.UnsetVariable():
            return _setting(layer_named(edit.layer, edit.path), None)
        case edits.SetScenario():
            return _Words(scenario_named(edit.scenario.name), "saved")
        case edits.RemoveScenario():
            return _Words(scenario_named(edit.name), "removed")
        case edits.SetFile():
            return _Words(file_named(edit.file.name), "supplied")
        case edits.RemoveFile():
            return _Words(file_named(edit.name), "removed")
        case edits.SetLayout():
            return _Words(NAMES_IN_FILES, "updated") if edit.files is None else _Words(LAYOUT, "replaced")
        case edits.SetNodes():
            return _Words(NODES, "set")
        case edits.SetSite():
            return _Words(SITE, "set" if edit.site else "removed")
        case edits.SetSalt():
            return _Words(SALT, "set up" if edit.salt else "removed")
        case edits.SetVersion():
            return _Words(VERSION, "set", f" to {edit.version}")
        case edits.SetLive():
            if edit.live is None:
                return _Words(LIVE, "removed")
            return _Words(LIVE, "supplied", f" ({live_summary(edit.live)})")
        case edits.SetUsage():
            if edit.usage is None:
                return _Words(USAGE, "removed")
            return _Words(USAGE, "supplied", f" ({usage_summary(edit.usage)})")
        case edits.Waive():
            return _Words(waiver_of(edit.waiver), "added", f": {_quoted(edit.waiver.reason)}")
        case edits.Unwaive():
            return _Words(waiver_of(edit.waiver), "took back")
        case _:
            assert_never(edit)


def _quoted(text: str) -> str:
    return f"“{_cut(text, _LONGEST_QUOTE)}”"


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _warning(waiver: Waiver) -> str:
    return waiver.code + f" on {waiver.queue}" * bool(waiver.queue) + f" for {waiver.key}" * bool(waiver.key)
