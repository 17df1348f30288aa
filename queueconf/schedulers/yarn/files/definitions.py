"""Which of the definitions in a set of imported files is in force for each key."""

from dataclasses import dataclass, field
from functools import lru_cache

from queueconf.core.inputs import InputError
from queueconf.core.spec import NativeFile
from queueconf.schedulers.yarn.files.xmlfile import Definition, Include, scan

MAX_INCLUDES = 200


@dataclass
class Definitions:
    # In reading order, with included files spliced in.
    by_key: dict[str, list[Definition]] = field(default_factory=dict)
    winners: dict[str, Definition] = field(default_factory=dict)
    # The first final definition of a key. Hadoop drops all later ones, even if this one has no value.
    finals: dict[str, Definition] = field(default_factory=dict)
    root_tags: dict[str, tuple[int, int]] = field(default_factory=dict)
    missing: list[Include] = field(default_factory=list)

    def add(self, definition: Definition) -> None:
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
        return [each for each in self.by_key.get(key, ()) if each != self.winners.get(key)]


def base_name(path: str) -> str:
    """Files are matched by name alone, since no path on the ResourceManager's host means anything here."""
    return path.replace("\\", "/").rpartition("/")[2]


@lru_cache(maxsize=8)
def definitions_in(files: tuple[NativeFile, ...]) -> Definitions:
    """Starts from the first file. The result is shared, so callers must not change it."""
    found = Definitions()
    by_name = {file.name: file for file in files}
    followed: list[Include] = []

    def splice(file: NativeFile, inside: tuple[str, ...]) -> None:
        items, found.root_tags[file.name] = scan(file)
        for item in items:
            if isinstance(item, Definition):
                found.add(item)
            elif (name := base_name(item.href)) not in by_name:
                found.missing.append(item)
                for definition in item.fallback:
                    found.add(definition)
            elif name in inside:
                raise InputError(f"{name} includes itself.", file=item.file, line=item.line)
            elif len(followed) == MAX_INCLUDES:
                raise InputError(f"There are more than {MAX_INCLUDES} includes.", file=item.file, line=item.line)
            else:
                followed.append(item)
                splice(by_name[name], (*inside, name))

    if files:
        splice(files[0], (files[0].name,))
    return found
