"""Turns the files that a user brings into a spec."""

from collections.abc import Container, Mapping, Sequence

from queueconf.core.secrets.secrecy import refuse_secret_text
from queueconf.core.spec.model import NativeFile, QueueSpec, Section, Spec
from queueconf.core.text.inputs import InputError, InputFile, check_value
from queueconf.core.variables.expressions import literal
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import limits, site, site_order, source, write, xmlfile
from queueconf.schedulers.yarn.files.definitions import definitions_in
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.rules import file_name
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def read(files: Sequence[InputFile], version: str) -> Spec:
    named = source.by_name(files)
    found = source.find_source(named)
    spec = spec_from(found.values, version).model_copy(update={"files": found.files})
    return _with_companions(spec, found, named)


def lay_over(base: Spec, files: Sequence[InputFile]) -> Spec:
    """Keeps the base's files, so that an export changes only the lines of the fragment's keys."""
    named = source.by_name(files)
    found = source.find_source(named)
    if found.files != base.files and (missing := definitions_in(found.files).missing):
        raise InputError(f"This includes {missing[0].href}. Bring that file too.", file=found.name)
    values = {key: text for key, text in keys.native_values(base).items() if key not in found.emptied}
    merged = spec_from(values | found.values, base.version, authored=values.keys() - found.values.keys())
    queues = {
        path: base.queues.get(path, queue).model_copy(update={"set": queue.set})
        for path, queue in merged.queues.items()
    }
    update: dict[str, object] = {"settings": merged.settings, "other": merged.other, "queues": queues}
    return _with_companions(base.model_copy(update=update), found, named)


def _with_companions(spec: Spec, found: source.Source, named: Mapping[str, InputFile]) -> Spec:
    """Of the other files only what the configuration reaches is kept: such a folder also holds passwords."""
    others = {name: file for name, file in named.items() if file.name != found.name}
    if parts := [*found.site, *site.parts_among(others)]:
        spec = spec.model_copy(update={"site": site_order.updated(spec.site, parts, Config(spec).own.values())})
    if others and (name := file_name(YarnTree(spec))) in others and not xmlfile.is_xml(others[name]):
        rules = NativeFile.checked({"name": name, "text": others[name].text()}, file=name)
        if not others[name].is_stored:
            refuse_secret_text("the rules", rules.text, file=name)
        kept = [file for file in spec.files or (write.BLANK,) if file.name != name]
        spec = spec.model_copy(update={"files": (*kept, rules)})
    return spec


def spec_from(values: Mapping[str, str], version: str, authored: Container[str] = ()) -> Spec:
    """In a file, double braces are only text. The `authored` keys come from a spec, and may hold expressions."""
    queues, plain_lists = _listed_queues(values)
    sections: dict[Section, dict[str, str]] = {Section.SETTINGS: {}, Section.OTHER: {}}
    for key, text in values.items():
        if key not in plain_lists:
            section, path, name = keys.place_of(key, queues)
            (queues[path] if section is Section.QUEUE else sections[section])[name] = (
                text if key in authored else literal(text)
            )
    return Spec(
        format=1,
        scheduler="yarn",
        version=version,
        settings=sections[Section.SETTINGS],
        other=sections[Section.OTHER],
        queues={path: QueueSpec(set=own) for path, own in queues.items()},
    )


def with_values(spec: Spec, values: Mapping[str, str]) -> Spec:
    """With just these keys. It keeps its files, so that writing it patches the user's own."""
    flat = spec_from(values, spec.version)
    return spec.model_copy(update={"settings": flat.settings, "other": flat.other, "queues": flat.queues})


def _listed_queues(values: Mapping[str, str]) -> tuple[dict[str, dict[str, str]], set[str]]:
    """The paths in order, and the `queues` keys that this order says all about. Odd lists stay keys."""
    queues: dict[str, dict[str, str]] = {}
    plain_lists = set()
    waiting = [keys.ROOT]
    while waiting:
        path = waiting.pop()
        queues[path] = {}
        limits.check_queue(path, len(queues))
        key = keys.queue_key(path, "queues")
        check_value(key, values.get(key, ""))
        names = keys.child_names(values.get(key, ""))
        ordinary = [name for name in dict.fromkeys(names) if is_ordinary_name(name)]
        if names and ordinary == names:
            plain_lists.add(key)
        waiting += [f"{path}.{name}" for name in reversed(ordinary)]
    return queues, plain_lists


def is_ordinary_name(name: str) -> bool:
    return keys.child_names(name) == [name] and "." not in name and "${" not in name
