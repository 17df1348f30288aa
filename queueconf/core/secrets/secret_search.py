"""Finds the secrets that edits would store, so that they can be refused, and those that a spec already holds."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from queueconf.core.edits import (
    Edit,
    SetFile,
    SetLayout,
    SetPresetValue,
    SetSalt,
    SetScenario,
    SetSite,
    SetValue,
    SetVariable,
    Waive,
)
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.secrets.redaction import secret_error, secret_paths
from queueconf.core.spec.model import Address, NativeFile, Section, Site, Spec
from queueconf.core.text.secret_text import REDACTED, contains_secret, secret_spans
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import VariablePath
from queueconf.core.variables.layers import variable_name


class Secret(NamedTuple):
    place: str
    text: str
    # The key's name, if the secret is a key's value.
    name: str = ""


def refuse_new_secrets(scheduler: Scheduler, spec: Spec, edits: Iterable[Edit]) -> None:
    """Raises InputError if an edit would store a secret.

    One that `spec` holds already may be set again, as when its queue is renamed in an upload.
    """
    if not (new_secrets := secrets_in_edits(scheduler, edits)):
        return
    stored = {(name, secret.text) for secret in _SecretFinder(scheduler).in_spec(spec) for name in (secret.name, "")}
    for secret in new_secrets:
        if (secret.name, secret.text) not in stored:
            raise secret_error(secret.place)


def secrets_in_edits(scheduler: Scheduler, edits: Iterable[Edit]) -> list[Secret]:
    finder = _SecretFinder(scheduler)
    return [secret for edit in edits for secret in finder.in_edit(edit)]


def kept_secrets_notices(scheduler: Scheduler, spec: Spec) -> Iterator[str]:
    """Warns of the secrets in a spec. A new cluster's queues.yaml or bundle can bring some, since it
    must open whole.
    """
    if places := list(dict.fromkeys(secret.place for secret in _SecretFinder(scheduler).in_spec(spec))):
        yield f"Kept as it is, though it may hold a secret: {format_list(places, 20)}. If so, take that out first."


class _SecretFinder:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        # Thousands of queues have few distinct values.
        self._is_secret = cache(self._is_secret_uncached)

    def in_edit(self, edit: Edit) -> Iterator[Secret]:
        match edit:
            case SetValue(at=at):
                yield from self._in_values(at.section, at.queue, {at.name: edit.value})
            case SetPresetValue(value=str(value)):
                yield from self._in_values(Section.QUEUE, f"the preset {edit.preset}", {edit.name: value})
            case SetSite(site=Site() as site):
                yield from self._in_site(site)
            case SetVariable():
                yield from _in_variable(edit.path[:-1], {edit.path[-1]: edit.value})
                yield from _by_shape("the variable's name", edit.path)
            case SetFile():
                yield from _in_files(filter(None, [edit.main, edit.file]))
            case SetLayout():
                yield from _in_files(edit.files or ())
            case Waive():
                yield from _by_shape("a waiver", edit.model_dump())
            case SetScenario():
                yield from _by_shape("a scenario", edit.model_dump())
            case SetSalt():
                yield from _by_shape("the Salt state", edit.model_dump())

    def in_spec(self, spec: Spec) -> Iterator[Secret]:
        for layer in spec.layers:
            yield from _in_variable((), layer.values)
        for preset, values in spec.presets.items():
            yield from self._in_values(Section.QUEUE, f"the preset {preset}", values)
        for path, queue in spec.queues.items():
            yield from self._in_values(Section.QUEUE, path, queue.set)
        yield from self._in_values(Section.SETTINGS, "", spec.settings)
        yield from self._in_values(Section.OTHER, "", spec.other)
        yield from self._in_site(spec.site or Site())
        yield from _in_files(spec.files)
        yield from _by_shape("a waiver", spec.model_dump(include={"waivers"}))
        yield from _by_shape("a scenario", spec.model_dump(include={"scenarios"}))
        yield from _by_shape("the Salt state", spec.model_dump(include={"salt"}))

    def _in_site(self, site: Site) -> Iterator[Secret]:
        yield from self._in_values(Section.SITE, "", site.set)
        for name, by_file in site.shadowed.items():
            for text in by_file.values():
                yield from self._in_values(Section.SITE, "", {name: text})

    def _in_values(self, section: Section, holder: str, values: dict[str, str]) -> Iterator[Secret]:
        for name, text in values.items():
            if self._is_secret(section, name, text):
                yield Secret(f"{name} of {holder}" if holder else name, text, name)

    def _is_secret_uncached(self, section: Section, name: str, text: str) -> bool:
        # A queue may have any name, so its path is left out of the key.
        at = Address(section=Section.SETTINGS if section is Section.QUEUE else section, name=name)
        return (
            self._scheduler.is_secret_key(self._scheduler.key(at), text)
            or contains_secret(name)
            or contains_secret(text)
        )


def _in_variable(above: VariablePath, values: Any) -> Iterator[Secret]:
    for path in secret_paths(values, above):
        found = values
        for step in path[len(above) :]:
            if step == REDACTED:
                break
            found = found[int(step) if isinstance(found, list) else step]
        yield Secret(variable_name(path), str(found))


def _in_files(files: Iterable[NativeFile]) -> Iterator[Secret]:
    for file in files:
        for start, end in secret_spans(file.text, is_prose=True):
            yield Secret(file.name, file.text[start:end])


def _by_shape(place: str, value: Any) -> Iterator[Secret]:
    """Searches every string in a nested value for the shape of a secret, whatever its key is called."""
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _by_shape(place, item)
    elif isinstance(value, str) and contains_secret(value):
        yield Secret(place, value)
