"""Works out which definition of each key is in force, across includes, duplicates and final keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from queueconf.core.spec.model import NativeFile, Section, Spec
from queueconf.core.spec.renames import Renames
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError, InputFile
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.hadoop_xml import xmlfile
from queueconf.schedulers.yarn.hadoop_xml.xmlfile import Definition, Include

MAX_INCLUDES = 200
# Twice the limit on a file, so that a large one included over and over cannot exhaust the memory.
MAX_SPLICED = 2 * MAX_FILE_BYTES
# Starts the full name of a key outside the scheduler's prefix.
_OTHER = f"{Section.OTHER}:"


@dataclass
class Definitions:
    """Every <property> of a main file and its includes, and which of them are in force."""

    # In reading order, with included files spliced in.
    by_key: dict[str, list[Definition]] = field(default_factory=dict)
    winners: dict[str, Definition] = field(default_factory=dict)
    # The first final definition of a key. Hadoop drops all later ones, even if this one has no value.
    finals: dict[str, Definition] = field(default_factory=dict)
    root_tags: dict[str, tuple[int, int]] = field(default_factory=dict)
    missing: list[Include] = field(default_factory=list)
    every: list[Definition] = field(default_factory=list)
    # Those whose key is not yet the one in the file's text.
    renamed: list[Definition] = field(default_factory=list)
    # Those whose key now belongs to another definition, as when a queue takes the name of one that was removed.
    displaced: list[Definition] = field(default_factory=list)

    def add(self, definition: Definition) -> None:
        self.every.append(definition)
        self.by_key.setdefault(definition.key, []).append(definition)
        if definition.key in self.finals:
            return
        if definition.text is not None:
            self.winners[definition.key] = definition
        if definition.final:
            self.finals[definition.key] = definition

    def values(self) -> dict[str, str]:
        return {key: definition.text or "" for key, definition in self.winners.items()}

    def losers(self, key: str) -> list[Definition]:
        """Returns the definitions of a key that are not in force."""
        return [each for each in self.by_key.get(key, ()) if each != self.winners.get(key)]


def base_name(path: str) -> str:
    """Strips the folders. Files are matched by name alone, since paths on the ResourceManager's host
    mean nothing here.
    """
    return path.replace("\\", "/").rpartition("/")[2]


def file_with_includes(main: InputFile, name: str, by_name: Mapping[str, InputFile]) -> tuple[NativeFile, ...]:
    """Returns `main`, renamed to `name`, followed by the files of `by_name` that it includes at any depth."""
    kept = {name: xmlfile.to_native_file(main, name)}

    def reach(items: list[Definition | Include]) -> None:
        for item in items:
            if not isinstance(item, Include) or (wanted := base_name(item.href)) in kept:
                continue
            if wanted not in by_name:
                reach(item.fallback)
            elif len(kept) <= MAX_INCLUDES:
                kept[wanted] = xmlfile.to_native_file(by_name[wanted], wanted)
                reach(xmlfile.scan(kept[wanted]).items)

    if by_name and "include" in kept[name].text:
        reach(xmlfile.scan(kept[name]).items)
    return tuple(kept.values())


# By the main file, with the others that were read with it. An entry goes with its file, which may hold passwords.
_cache: WeakKeyDictionary[NativeFile, tuple[tuple[NativeFile, ...], Definitions]] = WeakKeyDictionary()


def read_definitions(files: tuple[NativeFile, ...]) -> Definitions:
    """Reads the first file, and the others where it includes them. The result is cached, so do not change it."""
    if not files:
        return Definitions()
    known = _cache.get(files[0])
    if known is None or known[0] != files[1:]:
        known = _cache[files[0]] = files[1:], _read(files)
    return known[1]


def current_definitions(spec: Spec) -> Definitions:
    """Returns the definitions in a spec's files, under the keys that they have after the spec's renames and moves."""
    written = read_definitions(spec.files)
    if spec.renamed == Renames():
        return written
    names, found = spec.renamed.lookup(spec.paths), Definitions(root_tags=written.root_tags, missing=written.missing)
    for each in written.every:
        name = each.key.removeprefix(keys.PREFIX) if each.key.startswith(keys.PREFIX) else _OTHER + each.key
        if not names.may_be_renamed(name):
            found.add(each)
        elif not names.can_rename_key(name) and (each.text is not None or each.final):
            found.displaced.append(each)
        elif (now := names.key_now(name)) == name:
            found.add(each)
        else:
            key = now.removeprefix(_OTHER) if now.startswith(_OTHER) else keys.PREFIX + now
            found.renamed.append(each._replace(key=key))
            found.add(found.renamed[-1])
    return found


def _read(files: tuple[NativeFile, ...]) -> Definitions:
    found = Definitions()
    by_name = {file.name: file for file in files}
    followed: list[Include] = []
    sizes: list[int] = []

    def splice(file: NativeFile, inside: tuple[str, ...]) -> None:
        sizes.append(len(file.text))
        if sum(sizes) > MAX_SPLICED:
            raise InputError(f"With its includes, this is past the limit of {MAX_SPLICED >> 20} MB.", file=inside[0])
        items, found.root_tags[file.name] = xmlfile.scan(file)
        add(items, inside)

    def add(items: list[Definition | Include], inside: tuple[str, ...]) -> None:
        for item in items:
            if isinstance(item, Definition):
                found.add(item)
                continue
            followed.append(item)
            if len(followed) > MAX_INCLUDES:
                raise InputError(f"There are more than {MAX_INCLUDES} includes.", file=item.file, line=item.line)
            if (name := base_name(item.href)) not in by_name:
                found.missing.append(item)
                add(item.fallback, inside)
            elif name in inside:
                raise InputError(f"{name} includes itself.", file=item.file, line=item.line)
            else:
                splice(by_name[name], (*inside, name))

    splice(files[0], (files[0].name,))
    return found
