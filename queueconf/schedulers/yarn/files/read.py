"""Reads the files that a user brings into a spec."""

from collections.abc import Container, Mapping, Sequence

from queueconf.core.secrets.redaction import refuse_secret_text
from queueconf.core.spec.model import NativeFile, QueueSpec, Section, Spec
from queueconf.core.text.inputs import InputError, InputFile, check_value_length
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import main_source, site, site_merging, write
from queueconf.schedulers.yarn.hadoop_xml import definitions, xmlfile
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.layout import check_queue
from queueconf.schedulers.yarn.resolve.rules import rules_file_name
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def read(files: Sequence[InputFile], version: str) -> Spec:
    by_name = main_source.index_by_name(files)
    found = main_source.find_main_source(by_name)
    spec = spec_from_keys(found.values, version).model_copy(update={"files": found.files})
    return _add_site_and_rules_files(spec, found, by_name)


def merge_fragment(base: Spec, files: Sequence[InputFile]) -> Spec:
    """Lays the files' keys over `base`. It keeps the base's files, so an export changes only those keys' lines."""
    by_name = main_source.index_by_name(files)
    found = main_source.find_main_source(by_name)
    if found.files != base.files and (missing := definitions.read_definitions(found.files).missing):
        raise InputError(f"This includes {missing[0].href}. Bring that file too.", file=found.name)
    values = {key: text for key, text in keys.native_values(base).items() if key not in found.emptied}
    merged = spec_from_keys(values | found.values, base.version, authored=values.keys() - found.values.keys())
    queues = {
        path: base.queues.get(path, queue).model_copy(update={"set": queue.set})
        for path, queue in merged.queues.items()
    }
    update: dict[str, object] = {"settings": merged.settings, "other": merged.other, "queues": queues}
    return _add_site_and_rules_files(base.model_copy(update=update), found, by_name)


def _add_site_and_rules_files(spec: Spec, found: main_source.MainSource, by_name: Mapping[str, InputFile]) -> Spec:
    """Adds the site's keys and the JSON rules file. Other files are dropped, since they may hold passwords."""
    others = {name: file for name, file in by_name.items() if file.name != found.name}
    if parts := [*found.site, *site.read_site_parts_in_folder(others)]:
        spec = spec.model_copy(update={"site": site_merging.merge_site(spec.site, parts, Config(spec).own.values())})
    if others and (name := rules_file_name(YarnTree(spec))) in others and not xmlfile.is_xml(others[name]):
        rules = NativeFile.from_input({"name": name, "text": others[name].text()}, file=name)
        if not others[name].is_stored:
            refuse_secret_text("the rules", rules.text, file=name)
        kept = [file for file in spec.files or (write.BLANK_FILE,) if file.name != name]
        spec = spec.model_copy(update={"files": (*kept, rules)})
    return spec


def spec_from_keys(values: Mapping[str, str], version: str, authored: Container[str] = ()) -> Spec:
    """Double braces are plain text, except in the `authored` keys, which come from a spec."""
    queues, plain_lists = _listed_queues(values)
    sections: dict[Section, dict[str, str]] = {Section.SETTINGS: {}, Section.OTHER: {}}
    for key, text in values.items():
        if key not in plain_lists:
            section, path, name = keys.locate_key(key, queues)
            holder = queues[path] if section is Section.QUEUE else sections[section]
            holder[name] = text if key in authored else escape_jinja(text)
    return Spec(
        format=1,
        scheduler="yarn",
        version=version,
        settings=sections[Section.SETTINGS],
        other=sections[Section.OTHER],
        queues={path: QueueSpec(set=own) for path, own in queues.items()},
    )


def with_values(spec: Spec, values: Mapping[str, str]) -> Spec:
    """Replaces all of a spec's keys. It keeps its files, so that an export still patches the user's own."""
    flat = spec_from_keys(values, spec.version)
    return spec.model_copy(update={"settings": flat.settings, "other": flat.other, "queues": flat.queues})


def _listed_queues(values: Mapping[str, str]) -> tuple[dict[str, dict[str, str]], set[str]]:
    """Returns the queue paths in order, and the `queues` keys that the tree can stand for.

    A list with a repeated, dotted or variable name cannot be rebuilt from the tree, so it stays an ordinary key.
    """
    queues: dict[str, dict[str, str]] = {}
    plain_lists = set()
    waiting = [keys.ROOT]
    while waiting:
        path = waiting.pop()
        queues[path] = {}
        check_queue(path, len(queues))
        key = keys.queue_key(path, "queues")
        check_value_length(key, values.get(key, ""))
        names = keys.child_names(values.get(key, ""))
        ordinary = [name for name in dict.fromkeys(names) if keys.is_ordinary_name(name)]
        if names and ordinary == names:
            plain_lists.add(key)
        waiting += [f"{path}.{name}" for name in reversed(ordinary)]
    return queues, plain_lists
