"""Brings a spec into line with a file that was edited elsewhere, and keeps all of it that still agrees."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from queueconf.core.changes.native_files import set_file_edit, verbatim_files, with_verbatim_files
from queueconf.core.compose import Composition
from queueconf.core.edits import phrases
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Address, QueueSpec, Section, Site, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja


class ReimportedSpec(NamedTuple):
    spec: Spec
    # What the user might not expect.
    notes: list[str]


def reimport_native_files(scheduler: Scheduler, base: Spec, read: Spec, *, whole_site: bool) -> ReimportedSpec:
    """`read` comes from native files. Its site keys replace the base's if `whole_site`, and else go on top."""
    keys, wanted = _Keys(base), Composition(read).plain
    update = {
        "settings": keys.own(Section.SETTINGS, "", wanted.settings),
        "other": keys.own(Section.OTHER, "", wanted.other),
        "queues": {path: keys.queue(path, queue.set) for path, queue in wanted.queues.items()},
        "usage": read.usage or base.usage,
    }
    spec = base.model_copy(update=update)
    # The same keys can be held in several ways, as when a list of queues is an expression.
    if scheduler.write(spec) == scheduler.write(base):
        spec, keys = base.model_copy(update={"usage": spec.usage}), _Keys(base)
    if wanted.site:
        under = Site() if whole_site else base.site or Site()
        over = wanted.site.model_copy(update={"set": keys.own(Section.SITE, "", wanted.site.set)})
        spec = spec.model_copy(update={"site": under.overlaid_with(over)})
    return ReimportedSpec(_with_whole_files_of(scheduler, base, spec, read), list(keys.notes()))


def reimport_spec(scheduler: Scheduler, base: Spec, stored: Spec) -> Spec:
    """`stored` comes from a queues.yaml or a bundle, which can carry everything."""
    if stored.scheduler != base.scheduler:
        raise InputError(f"This is a configuration of {stored.scheduler}, and the cluster runs {scheduler.title}.")
    live = base.live if stored.live is None else stored.live
    spec = stored.model_copy(update={"files": base.files, "live": live, "usage": stored.usage or base.usage})
    return _with_whole_files_of(scheduler, base, spec, stored)


def restore_presets(base: Spec, spec: Spec, paths: Iterable[str]) -> ReimportedSpec:
    """These queues of `spec` keep their values, and get those of their presets and expressions that agree."""
    keys, wanted = _Keys(base), Composition(spec).plain.queues
    queues = spec.queues | {path: keys.queue(path, wanted[path].set) for path in paths}
    return ReimportedSpec(spec.model_copy(update={"queues": queues}), list(keys.notes()))


class _Keys:
    def __init__(self, base: Spec) -> None:
        self._base, self._composition = base, Composition(base)
        # The queues that no longer list each preset, and the keys that now override it.
        self._dropped: dict[str, list[str]] = {}
        self._overridden: dict[str, list[str]] = {}
        self._replaced: list[str] = []

    def queue(self, path: str, wanted: dict[str, str]) -> QueueSpec:
        """A preset cannot be told to leave a key out, so one that gives a key which is not wanted has to go."""
        kept = []
        for preset in self._base.presets_of(path):
            if self._base.presets.get(preset, {}).keys() <= wanted.keys():
                kept.append(preset)
            else:
                self._dropped.setdefault(preset, []).append(path)
        return QueueSpec(presets=tuple(kept), set=self.own(Section.QUEUE, path, wanted, tuple(kept)))

    def own(self, section: Section, path: str, wanted: dict[str, str], presets: tuple[str, ...] = ()) -> dict[str, str]:
        written = self._base.values_in(section, path)
        if self._composition.plain.values_in(section, path) == wanted and presets == self._base.presets_of(path):
            return written
        texts = {
            name: self._text(Address(section=section, queue=path, name=name), x, presets) for name, x in wanted.items()
        }
        return {name: text for name, text in texts.items() if text is not None}

    def _text(self, at: Address, wanted: str, presets: tuple[str, ...]) -> str | None:
        """None where a preset gives it."""
        offers, written = self._composition.texts_for(at), self._base.text_at(at)
        if written is not None and offers[0].text == wanted:
            return written
        given = next((each for each in offers if each.recipe.preset in presets), None)
        is_changed = not offers or offers[0].text != wanted
        if is_changed and written is not None and offers[0].recipe.expression:
            self._replaced.append(phrases.key_named(at))
        if given and given.text == wanted:
            return None
        if not is_changed:
            # It came from a preset that had to go, and its expression is kept.
            return self._base.presets[offers[0].recipe.preset][at.name]
        if given and written is None:
            self._overridden.setdefault(given.recipe.preset, []).append(phrases.key_named(at))
        elif offers and written is None and offers[0].recipe.expression:
            self._replaced.append(phrases.key_named(at))
        return escape_jinja(wanted)

    def notes(self) -> Iterator[str]:
        for preset, subjects in self._overridden.items():
            yield f"The file's values override the preset {preset} for {format_list(subjects)}."
        for preset, paths in self._dropped.items():
            yield (
                f"The preset {preset} gives a key that the file leaves out, so it is taken off {format_list(paths)}. "
                "Its other values are now set there directly."
            )
        if self._replaced:
            yield f"The file's values replace an expression for {format_list(self._replaced)}."


def _with_whole_files_of(scheduler: Scheduler, base: Spec, spec: Spec, given: Spec) -> Spec:
    unused = [file for file in verbatim_files(scheduler, base) if not set_file_edit(scheduler, spec, file)]
    spec = spec.model_copy(update={"files": tuple(each for each in spec.files if each not in unused)})
    return with_verbatim_files(scheduler, spec, given.files[1:])
