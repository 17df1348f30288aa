"""Updates a spec from configuration files that were edited elsewhere.

The files hold only plain values. Each preset and expression of the spec is kept wherever it still gives the files'
value.
"""

from collections.abc import Iterable, Iterator

from queueconf.core.changes.native_files import set_file_edit, verbatim_files, with_verbatim_files
from queueconf.core.compose import Composition
from queueconf.core.edits import phrases
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.reimported import ReimportedSpec
from queueconf.core.spec.model import Address, QueueSpec, Section, Site, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja


def reimport_native_files(scheduler: Scheduler, base: Spec, read: Spec, *, whole_site: bool) -> ReimportedSpec:
    """Gives `base` the keys of `read`, a spec that was read from the scheduler's own files.

    The site keys of `read` replace the base's if `whole_site` is set, and are otherwise added to them.
    """
    keys, wanted = _KeyRewriter(base), Composition(read).plain
    update = {
        "settings": keys.section(Section.SETTINGS, "", wanted.settings),
        "other": keys.section(Section.OTHER, "", wanted.other),
        "queues": {path: keys.queue(path, queue.set) for path, queue in wanted.queues.items()},
        "usage": read.usage or base.usage,
    }
    spec = base.model_copy(update=update)
    # If the export stays the same, keep the base as it is written: a list of queues may be an expression, say.
    if scheduler.write(spec) == scheduler.write(base):
        spec, keys = base.model_copy(update={"usage": spec.usage}), _KeyRewriter(base)
    if wanted.site:
        under = Site() if whole_site else base.site or Site()
        over = wanted.site.model_copy(update={"set": keys.section(Section.SITE, "", wanted.site.set)})
        spec = spec.model_copy(update={"site": under.overlaid_with(over)})
    return ReimportedSpec(_with_verbatim_files_of(scheduler, base, spec, read), list(keys.notes()))


def reimport_spec(scheduler: Scheduler, base: Spec, stored: Spec) -> Spec:
    """Gives `base` the content of `stored`, which comes from a queues.yaml or a bundle and so can carry everything."""
    if stored.scheduler != base.scheduler:
        raise InputError(f"This is a configuration of {stored.scheduler}, and the cluster runs {scheduler.title}.")
    live = base.live if stored.live is None else stored.live
    spec = stored.model_copy(update={"files": base.files, "live": live, "usage": stored.usage or base.usage})
    return _with_verbatim_files_of(scheduler, base, spec, stored)


def restore_presets(base: Spec, spec: Spec, paths: Iterable[str]) -> ReimportedSpec:
    """Gives these queues the presets and expressions that they have in `base`, where their values stay the same."""
    keys, wanted = _KeyRewriter(base), Composition(spec).plain.queues
    queues = spec.queues | {path: keys.queue(path, wanted[path].set) for path in paths}
    return ReimportedSpec(spec.model_copy(update={"queues": queues}), list(keys.notes()))


class _KeyRewriter:
    """Works out what to write on each key to get a wanted value, reusing the presets and expressions of a base spec."""

    def __init__(self, base: Spec) -> None:
        self._base, self._composition = base, Composition(base)
        # For the notes: by preset, the queues that no longer list it and the keys that now override it.
        self._dropped: dict[str, list[str]] = {}
        self._overridden: dict[str, list[str]] = {}
        # The keys whose expression was replaced by a plain value.
        self._replaced: list[str] = []

    def queue(self, path: str, wanted: dict[str, str]) -> QueueSpec:
        """Returns a queue with the wanted values. It drops a preset that gives an unwanted key, which
        cannot be unset.
        """
        kept = []
        for preset in self._base.presets_of(path):
            if self._base.presets.get(preset, {}).keys() <= wanted.keys():
                kept.append(preset)
            else:
                self._dropped.setdefault(preset, []).append(path)
        return QueueSpec(presets=tuple(kept), set=self.section(Section.QUEUE, path, wanted, tuple(kept)))

    def section(
        self, section: Section, path: str, wanted: dict[str, str], presets: tuple[str, ...] = ()
    ) -> dict[str, str]:
        """Returns the texts to write directly on a queue, or in another section, to get the wanted values."""
        written = self._base.values_in(section, path)
        if self._composition.plain.values_in(section, path) == wanted and presets == self._base.presets_of(path):
            return written
        texts = {
            name: self._text_to_write(Address(section=section, queue=path, name=name), value, presets)
            for name, value in wanted.items()
        }
        return {name: text for name, text in texts.items() if text is not None}

    def _text_to_write(self, at: Address, wanted: str, presets: tuple[str, ...]) -> str | None:
        """Returns None if one of the queue's presets already gives the wanted value."""
        texts, written = self._composition.texts_for(at), self._base.text_at(at)
        if written is not None and texts[0].text == wanted:
            return written
        given = next((text for text in texts if text.recipe.preset in presets), None)
        is_changed = not texts or texts[0].text != wanted
        if is_changed and written is not None and texts[0].recipe.expression:
            self._replaced.append(phrases.key_named(at))
        if given and given.text == wanted:
            return None
        if not is_changed:
            # The value came from a preset that was dropped, so copy that preset's text with any expression in it.
            return self._base.presets[texts[0].recipe.preset][at.name]
        if given and written is None:
            self._overridden.setdefault(given.recipe.preset, []).append(phrases.key_named(at))
        elif texts and written is None and texts[0].recipe.expression:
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


def _with_verbatim_files_of(scheduler: Scheduler, base: Spec, spec: Spec, given: Spec) -> Spec:
    """Drops the verbatim files that the scheduler no longer reads, and adds those of `given`."""
    unused = [file for file in verbatim_files(scheduler, base) if not set_file_edit(scheduler, spec, file)]
    spec = spec.model_copy(update={"files": tuple(file for file in spec.files if file not in unused)})
    return with_verbatim_files(scheduler, spec, given.files[1:])
