"""Turns capacity-scheduler.xml, and the files that come with it, into a spec."""

from collections.abc import Mapping, Sequence

from queueconf.core.inputs import MAX_DEPTH, MAX_QUEUES, InputError, InputFile
from queueconf.core.spec import NativeFile, QueueSpec, Section, Spec
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.files import site, xmlfile
from queueconf.schedulers.yarn.files.definitions import base_name, definitions_in

RULES_FILE_KEY = keys.PREFIX + "mapping-rule-json-file"


def read(files: Sequence[InputFile], version: str) -> Spec:
    by_name = {base_name(file.name): file for file in files}
    main = files[0] if len(files) == 1 else by_name.get(keys.MAIN_FILE)
    if main is None:
        raise InputError(f"Of several files, the main one must be named {keys.MAIN_FILE}.")
    kept = _with_includes(main, by_name)
    values = definitions_in(kept).values()
    if site.is_site_file(main.name, values):
        raise InputError(
            f"This is a {keys.SITE_FILE}, which has no queues. Bring {keys.MAIN_FILE}, with this as its site file.",
            file=main.name,
        )
    if rules := by_name.get(base_name(java.trim(values.get(RULES_FILE_KEY, "")))):
        kept += (NativeFile.checked({"name": base_name(rules.name), "text": rules.text()}, file=rules.name),)
    spec = spec_from(values, version).model_copy(update={"files": kept})
    if site_file := by_name.get(keys.SITE_FILE):
        spec = spec.model_copy(update={"site": site.read_site(site_file, spec)})
    return spec


def lay_over(base: Spec, files: Sequence[InputFile]) -> Spec:
    top = read(files, base.version)
    merged = spec_from(keys.native_values(base) | keys.native_values(top), base.version)
    return base.model_copy(update={"settings": merged.settings, "other": merged.other, "queues": merged.queues})


def _with_includes(main: InputFile, by_name: Mapping[str, InputFile]) -> tuple[NativeFile, ...]:
    """Only the files that the main one reaches are kept: a configuration folder also holds passwords."""
    kept: tuple[NativeFile, ...] = (_native(main, keys.MAIN_FILE),)
    while wanted := {base_name(each.href) for each in definitions_in(kept).missing} & by_name.keys() - {keys.SITE_FILE}:
        kept += tuple(_native(by_name[name], name) for name in sorted(wanted))
    return kept


def _native(file: InputFile, name: str) -> NativeFile:
    if not file.data.strip():
        raise InputError("The file is empty.", file=file.name)
    root, encoding, text = xmlfile.decode(file)
    if root == "allocations":
        raise InputError("This is a Fair Scheduler file. Convert it with `yarn fs2cs` first.", file=file.name)
    if root != "configuration" and name == keys.MAIN_FILE:
        raise InputError(f"The root element is <{root}>, where {name} has <configuration>.", file=file.name)
    return NativeFile.checked({"name": name, "encoding": encoding, "text": text}, file=file.name)


def spec_from(values: Mapping[str, str], version: str) -> Spec:
    queues, plain_lists = _listed_queues(values)
    sections: dict[Section, dict[str, str]] = {Section.SETTINGS: {}, Section.OTHER: {}}
    for key, text in values.items():
        if key not in plain_lists:
            section, path, name = keys.place_of(key, queues)
            (queues[path] if section is Section.QUEUE else sections[section])[name] = text
    return Spec(
        format=1,
        scheduler="yarn",
        version=version,
        settings=sections[Section.SETTINGS],
        other=sections[Section.OTHER],
        queues={path: QueueSpec(set=own) for path, own in queues.items()},
    )


def _listed_queues(values: Mapping[str, str]) -> tuple[dict[str, dict[str, str]], set[str]]:
    """The paths in order, and the `queues` keys that this order says all about. Odd lists stay keys."""
    queues: dict[str, dict[str, str]] = {}
    plain_lists = set()
    waiting = [keys.ROOT]
    while waiting:
        path = waiting.pop()
        queues[path] = {}
        if len(queues) > MAX_QUEUES or path.count(".") >= MAX_DEPTH:
            raise InputError(f"The tree is past the limit of {MAX_QUEUES:,} queues or {MAX_DEPTH} levels.")
        key = keys.queue_key(path, "queues")
        names = keys.child_names(values.get(key, ""))
        ordinary = [name for name in dict.fromkeys(names) if is_ordinary_name(name)]
        if names and ordinary == names:
            plain_lists.add(key)
        waiting += [f"{path}.{name}" for name in reversed(ordinary)]
    return queues, plain_lists


def is_ordinary_name(name: str) -> bool:
    return keys.child_names(name) == [name] and "." not in name and "${" not in name
