"""Works out which definition of each key is in force, across includes, duplicates and final keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from queueconf.core.spec.model import NativeFile, Section, Spec
from queueconf.core.spec.renames import Renames
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError, InputFile
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.hadoop_xml import xmlfile

MAX_INCLUDES = 200
# Twice the limit on a file, so that a large one included over and over cannot exhaust the memory.
MAX_SPLICED = 2 * MAX_FILE_BYTES
# In a spec's renames, this starts the name of a key that lacks the scheduler's prefix.
_OTHER = f"{Section.OTHER}:"


@dataclass
class Definitions:
    """Every <property> of a main file and its includes, and which of them are in force."""

    # In reading order, with included files spliced in.
    by_key: dict[str, list[xmlfile.Definition]] = field(default_factory=dict)
    winners: dict[str, xmlfile.Definition] = field(default_factory=dict)
    # The first final definition of a key. Hadoop drops all later ones, even if this one has no value.
    finals: dict[str, xmlfile.Definition] = field(default_factory=dict)
    root_tags: dict[str, tuple[int, int]] = field(default_factory=dict)
    missing: list[xmlfile.Include] = field(default_factory=list)
    in_order: list[xmlfile.Definition] = field(default_factory=list)
    # The definitions whose key has been renamed, but still has its old name in the file's text.
    renamed: list[xmlfile.Definition] = field(default_factory=list)
    # The definitions whose key was taken over, as when a queue is given the name of one that was removed.
    displaced: list[xmlfile.Definition] = field(default_factory=list)

    def add(self, definition: xmlfile.Definition) -> None:
        self.in_order.append(definition)
        self.by_key.setdefault(definition.key, []).append(definition)
        if definition.key in self.finals:
            return
        if definition.text is not None:
            self.winners[definition.key] = definition
        if definition.final:
            self.finals[definition.key] = definition

    def values(self) -> dict[str, str]:
        return {key: definition.text or "" for key, definition in self.winners.items()}

    def losers(self, key: str) -> list[xmlfile.Definition]:
        """Returns the definitions of a key that are not in force."""
        return [definition for definition in self.by_key.get(key, ()) if definition != self.winners.get(key)]


def base_name(path: str) -> str:
    """Strips the folders. Files are matched by name, since paths on the ResourceManager's host mean nothing here."""
    return path.replace("\\", "/").rpartition("/")[2]


def file_with_includes(main: InputFile, name: str, by_name: Mapping[str, InputFile]) -> tuple[NativeFile, ...]:
    """Returns `main`, renamed to `name`, followed by the files of `by_name` that it includes at any depth."""
    kept = {name: xmlfile.to_native_file(main, name)}

    def follow_includes(items: list[xmlfile.Definition | xmlfile.Include]) -> None:
        for item in items:
            if not isinstance(item, xmlfile.Include) or (wanted := base_name(item.href)) in kept:
                continue
            if wanted not in by_name:
                follow_includes(item.fallback)
            elif len(kept) <= MAX_INCLUDES:
                kept[wanted] = xmlfile.to_native_file(by_name[wanted], wanted)
                follow_includes(xmlfile.scan(kept[wanted]).items)

    if by_name and "include" in kept[name].text:
        follow_includes(xmlfile.scan(kept[name]).items)
    return tuple(kept.values())


# Maps a main file to its companions and their definitions. It is weak, since a file may hold passwords.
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
    for definition in written.in_order:
        key = definition.key
        name = key.removeprefix(keys.PREFIX) if key.startswith(keys.PREFIX) else _OTHER + key
        if not names.may_be_renamed(name):
            found.add(definition)
        elif not names.can_rename_key(name) and (definition.text is not None or definition.final):
            found.displaced.append(definition)
        elif (new_name := names.key_now(name)) == name:
            found.add(definition)
        else:
            new_key = new_name.removeprefix(_OTHER) if new_name.startswith(_OTHER) else keys.PREFIX + new_name
            found.renamed.append(definition._replace(key=new_key))
            found.add(found.renamed[-1])
    return found


def _read(files: tuple[NativeFile, ...]) -> Definitions:
    found = Definitions()
    by_name = {file.name: file for file in files}
    followed: list[xmlfile.Include] = []
    sizes: list[int] = []

    def splice(file: NativeFile, inside: tuple[str, ...]) -> None:
        sizes.append(len(file.text))
        if sum(sizes) > MAX_SPLICED:
            raise InputError(f"With its includes, this is past the limit of {MAX_SPLICED >> 20} MB.", file=inside[0])
        items, found.root_tags[file.name] = xmlfile.scan(file)
        add(items, inside)

    def add(items: list[xmlfile.Definition | xmlfile.Include], inside: tuple[str, ...]) -> None:
        for item in items:
            if isinstance(item, xmlfile.Definition):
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
