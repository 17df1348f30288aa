"""Names the parts of a spec and describes edits in words, for change titles, differences and the audit trail."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from queueconf.core import edits
from queueconf.core.spec.model import Address, LiveQueue, Section, Waiver
from queueconf.core.spec.paths import BY_SEPARATOR
from queueconf.core.spec.usage import Usage
from queueconf.core.text.words import format_count, format_list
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
_MAX_QUOTED = 60


def key_named(address: Address) -> str:
    if address.section is Section.SITE:
        return f"{address.name} in the site file"
    return f"{address.name} of {address.queue}" if address.queue else address.name


def children_of(path: str) -> str:
    return f"the children of {path}" if path else "the top level"


def waiver_of(waiver: Waiver) -> str:
    queue = f" on {waiver.queue}" if waiver.queue else ""
    key = f" for {waiver.key}" if waiver.key else ""
    return f"the waiver of {waiver.code}{queue}{key}"


def live_summary(live: Sequence[LiveQueue]) -> str:
    dynamic, applications = sum(1 for queue in live if queue.dynamic), sum(queue.applications for queue in live)
    return f"{format_count(dynamic, 'dynamic queue')}, {format_count(applications, 'application')}"


def usage_summary(usage: Usage) -> str:
    sources = f"from {' and '.join(usage.sources) or 'no reply'}"
    return sources if usage.capacity is None else f"{sources}, {format_count(usage.hosts, 'host')}"


def presets_of(path: str) -> str:
    return f"the presets of {path}"


def preset_named(preset: str, key: str = "") -> str:
    return f"{key} in the preset {preset}" if key else f"the preset {preset}"


def layer_named(layer: str, path: tuple[str, ...] = ()) -> str:
    return f"{variable_name(path)} in the layer {layer}" if path else f"the layer {layer}"


def scenario_named(name: str) -> str:
    return f"the scenario “{name}”"


def file_named(name: str) -> str:
    return f"the file {name}"


_TREE_EDITS = edits.AddQueue | edits.MoveQueue | edits.CopyQueue | edits.RemoveQueue


def describe_step(step: Sequence[edits.Edit]) -> str:
    """Describes edits that were saved together. Of a step that changes the tree, the keys that follow are left out."""
    if step and isinstance(step[0], _TREE_EDITS):
        step = [edit for edit in step if type(edit) is type(step[0])]
    return format_list([_phrase(edit).sentence for edit in step])


def subject_of(edit: edits.Edit) -> str:
    """Names what an edit changes, such as "capacity of root.a"."""
    return _phrase(edit).subject


def working_title(all_edits: Sequence[edits.Edit]) -> str:
    """Returns a title for a change that nobody has named. It holds no values, since those are still being worked on."""
    subjects = list(dict.fromkeys(map(_title_of, all_edits)))
    if not subjects:
        return "No edits"
    return _truncate(subjects[0], 150) + (f" and {len(subjects) - 1} more" if len(subjects) > 1 else "")


def _title_of(edit: edits.Edit) -> str:
    """Names what an edit is about. For a tree edit it adds the verb, since a path alone would not say what happens."""
    phrase = _phrase(edit)
    return phrase._replace(verb=phrase.verb.capitalize()).sentence if isinstance(edit, _TREE_EDITS) else phrase.subject


class _EditPhrase(NamedTuple):
    """An edit in three parts, such as "set", "capacity of root.a" and " to “40”"."""

    subject: str
    verb: str
    rest: str = ""

    @property
    def sentence(self) -> str:
        return f"{self.verb} {self.subject}{self.rest}"


def _set_phrase(subject: str, value: str | None) -> _EditPhrase:
    return _EditPhrase(subject, "cleared") if value is None else _EditPhrase(subject, "set", f" to {_quoted(value)}")


def _snapshot_phrase(subject: str, summary: str | None) -> _EditPhrase:
    return _EditPhrase(subject, "removed") if summary is None else _EditPhrase(subject, "supplied", f" ({summary})")


def _phrase(edit: edits.Edit) -> _EditPhrase:
    match edit:
        case edits.SetValue():
            return _set_phrase(key_named(edit.at), edit.value)
        case edits.UnsetValue():
            return _set_phrase(key_named(edit.at), None)
        case edits.SetChildren():
            return _EditPhrase(children_of(edit.queue), "set")
        case edits.AddQueue():
            return _EditPhrase(edit.queue, "added")
        case edits.RemoveQueue():
            return _EditPhrase(edit.queue, "removed")
        case edits.CopyQueue():
            return _EditPhrase(edit.to, "added", f" as a copy of {edit.queue}")
        case edits.MoveQueue():
            # Without a spec the separator is not known, and "moved" is never wrong.
            stays = all(style.parent(edit.queue) == style.parent(edit.to) for style in BY_SEPARATOR.values())
            return _EditPhrase(edit.queue, "renamed" if stays else "moved", f" to {edit.to}")
        case edits.PlaceQueue():
            return _EditPhrase(edit.queue, "put", f" in place {edit.position + 1:,}")
        case edits.AddPreset():
            return _EditPhrase(preset_named(edit.preset), "added")
        case edits.RemovePreset():
            return _EditPhrase(preset_named(edit.preset), "removed")
        case edits.RenamePreset():
            return _EditPhrase(preset_named(edit.preset), "renamed", f" to {edit.to}")
        case edits.SetPresetValue():
            return _set_phrase(preset_named(edit.preset, edit.name), edit.value)
        case edits.UsePresets():
            return _set_phrase(presets_of(edit.queue), ", ".join(edit.presets) or None)
        case edits.AddLayer():
            return _EditPhrase(layer_named(edit.layer), "added")
        case edits.RemoveLayer():
            return _EditPhrase(layer_named(edit.layer), "removed")
        case edits.RenameLayer():
            return _EditPhrase(layer_named(edit.layer), "renamed", f" to {edit.to}")
        case edits.PlaceLayer():
            return _EditPhrase(layer_named(edit.layer), "put", f" in place {edit.position + 1:,}")
        case edits.SetVariable():
            return _set_phrase(layer_named(edit.layer, edit.path), format_yaml_value(edit.value))
        case edits.UnsetVariable():
            return _set_phrase(layer_named(edit.layer, edit.path), None)
        case edits.SetScenario():
            return _EditPhrase(scenario_named(edit.scenario.name), "saved")
        case edits.RemoveScenario():
            return _EditPhrase(scenario_named(edit.name), "removed")
        case edits.SetFile():
            return _EditPhrase(file_named(edit.file.name), "supplied")
        case edits.RemoveFile():
            return _EditPhrase(file_named(edit.name), "removed")
        case edits.SetLayout():
            return _EditPhrase(NAMES_IN_FILES, "updated") if edit.files is None else _EditPhrase(LAYOUT, "replaced")
        case edits.SetNodes():
            return _EditPhrase(NODES, "set")
        case edits.SetSite():
            return _EditPhrase(SITE, "set" if edit.site else "removed")
        case edits.SetSalt():
            return _EditPhrase(SALT, "set up" if edit.salt else "removed")
        case edits.SetVersion():
            return _EditPhrase(VERSION, "set", f" to {edit.version}")
        case edits.SetLive():
            return _snapshot_phrase(LIVE, None if edit.live is None else live_summary(edit.live))
        case edits.SetUsage():
            return _snapshot_phrase(USAGE, None if edit.usage is None else usage_summary(edit.usage))
        case edits.Waive():
            return _EditPhrase(waiver_of(edit.waiver), "added", f": {_quoted(edit.waiver.reason)}")
        case edits.Unwaive():
            return _EditPhrase(waiver_of(edit.waiver), "took back")
        case _:
            assert_never(edit)


def _quoted(text: str) -> str:
    return f"“{_truncate(text, _MAX_QUOTED)}”"


def _truncate(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"
