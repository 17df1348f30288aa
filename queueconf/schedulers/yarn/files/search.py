"""Finds Hadoop's keys anywhere in a document, whichever vendor's it is.

Keys stand together in a mapping, in a list of names and values, or in a string that holds XML, JSON or key=value lines.
The names around such a group often say which of Hadoop's files it is meant for.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from queueconf.core import yamltext
from queueconf.core.inputs import InputError, InputFile
from queueconf.core.spec import NativeFile, Node
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import daemons, keyvalue, xmlfile
from queueconf.schedulers.yarn.files.definitions import definitions_in

ROOT_QUEUES = keys.queue_key(keys.ROOT, "queues")


class Target(Enum):
    UNKNOWN = auto()
    SCHEDULER = auto()
    SITE = auto()
    ELSEWHERE = auto()


_TARGETS = (
    (Target.SCHEDULER, re.compile(r"capacity[-_]?scheduler", re.I)),
    (Target.SITE, re.compile(r"yarn[-_]?site|^yarn:$|(resourcemanager|yarn_service)_config_safety_valve", re.I)),
    (Target.ELSEWHERE, re.compile(r"(core|hdfs|mapred|hive|tez|spark\d?)[-_](site|defaults)|safety_valve|:$", re.I)),
)
# Dataproc writes "yarn:KEY", and Hadoop's container images "YARN-SITE.XML_KEY".
_PREFIXED = re.compile(r"([\w-]+:|[\w-]+[._]xml_)(\w+\..+)", re.I)
_DIRECTIVE = re.compile(r"\s*%\{[~\s]*(if|for|else|endif|endfor)\b[^}]*\}\s*")
_LABEL_FIELDS = ("classification", "type", "name")


@dataclass
class Group:
    # The way to it in the document, for messages.
    place: str
    target: Target
    values: dict[str, Node] = field(default_factory=dict)
    finals: tuple[str, ...] = ()
    # It has all the keys of its file, and not only someone's overrides.
    whole: bool = False


def groups_in(file: InputFile) -> list[Group]:
    search = _Search(file.name)
    text = file.text()
    if xmlfile.is_bare_properties(file):
        return [xml_group(text, file.name)]
    if keyvalue.is_key_value(text):
        return list(search.entries(keyvalue.entries(text, file.name), (), Target.UNKNOWN))
    documents = yamltext.load_all(_without_directives(text, file.name), repeated_keys=True)
    return list(search.node(documents[0] if len(documents) == 1 else documents, (), Target.UNKNOWN))


def _without_directives(text: str, file: str) -> InputFile:
    """Terraform's %{ if } and %{ for } lines can go, as long as they decide nothing that matters here."""
    lines, depth = text.split("\n"), 0
    for index, line in enumerate(lines):
        if directive := _DIRECTIVE.fullmatch(line):
            depth += {"if": 1, "for": 1, "else": 0}.get(directive[1], -1)
            lines[index] = ""
        elif depth and any(map(daemons.matters, re.findall(r"yarn\.[\w./-]+", line))):
            cause = "This key depends on a template's %{ if } or %{ for }. Bring the file as Terraform renders it."
            raise InputError(cause, file=file, line=index + 1)
    return InputFile(file, "\n".join(lines).encode())


def xml_group(text: str, file: str, place: str = "", target: Target = Target.UNKNOWN) -> Group:
    """From a whole configuration, or from <property> elements with nothing around them."""
    body = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    try:
        found = definitions_in((NativeFile(name="XML", text=f"<configuration>{body}</configuration>"),))
    except InputError as error:
        raise InputError(error.cause, file=", ".join(filter(None, [file, place])), line=error.line) from None
    if found.missing:
        raise InputError(f"This includes {found.missing[0].href}. Bring the XML files themselves.", file=file)
    return Group(place, target, dict(found.values()), tuple(found.finals))


class _Search:
    def __init__(self, file: str) -> None:
        self.file = file

    def node(self, node: Node, path: tuple[str, ...], target: Target) -> Iterator[Group]:
        if len(path) > yamltext.MAX_NESTING:
            raise InputError(f"This is nested deeper than the limit of {yamltext.MAX_NESTING} levels.", file=self.file)
        if isinstance(node, dict):
            for name, value in node.items():
                if name.lower() in _LABEL_FIELDS and isinstance(value, str):
                    target = _target(value, target)
            yield from self.entries(node.items(), path, target)
        elif isinstance(node, list):
            listed = (_entry(item) or (f"item {number}", item) for number, item in enumerate(node, 1))
            yield from self.entries(listed, path, target)
        elif node and "yarn." in node and target is not Target.ELSEWHERE:
            yield from self.embedded(node, path, target)

    def embedded(self, text: str, path: tuple[str, ...], target: Target) -> Iterator[Group]:
        place = " › ".join(path)
        if text.lstrip().startswith("<") and "<property" in text:
            yield xml_group(text, self.file, place, target)
        elif text.lstrip().startswith(("{", "[")) and keys.PREFIX in text:
            inner = InputFile(f"{self.file}, {place}", text.encode())
            yield from self.node(yamltext.load(inner, repeated_keys=True), (*path, "JSON"), target)
        elif keyvalue.is_key_value(text) and (keys.PREFIX in text or target is Target.SITE):
            yield from self.entries(keyvalue.entries(text, f"{self.file}, {place}"), path, target)

    def entries(self, entries: Iterable[tuple[str, Node]], path: tuple[str, ...], target: Target) -> Iterator[Group]:
        groups: dict[Target, Group] = {}
        for name, value in entries:
            key, own_target = _key(name.strip(), target)
            if own_target not in groups:
                groups[own_target] = Group(" › ".join(path), own_target)
            values = groups[own_target].values
            if key == ROOT_QUEUES and values.get(key, value) != value:
                cause = f"{key} is set twice, differently, so this may be two configurations. Keep one."
                raise InputError(cause, file=self.file)
            values[key] = value
            # Ambari repeats keys under properties_attributes, with flags for values.
            if not key.startswith("yarn.") and name != "properties_attributes":
                yield from self.node(value, (*path, name), _target(name, own_target))
        yield from (group for group in groups.values() if any(key.startswith("yarn.") for key in group.values))


def _entry(item: Node) -> tuple[str, Node] | None:
    """The key and value that an item of a list stands for."""
    if isinstance(item, str):
        return None if "\n" in item else keyvalue.entry(item)
    if not isinstance(item, dict):
        return None
    fields = {name.lower(): value for name, value in item.items()}
    name = fields.get("name", fields.get("key"))
    if isinstance(name, str) and ("value" in fields or name.startswith(keys.PREFIX)):
        return name, fields.get("value")
    return next(iter(item.items())) if len(item) == 1 and next(iter(item)).startswith("yarn.") else None


def _key(name: str, target: Target) -> tuple[str, Target]:
    if name.startswith("YARN_CONF_"):
        # Other images spell -, _ and . as three, two and one underscores.
        return re.sub("_{1,3}", lambda run: "._-"[len(run[0]) - 1], name.removeprefix("YARN_CONF_")), Target.SITE
    if prefixed := _PREFIXED.fullmatch(name):
        return prefixed[2], _target(prefixed[1], Target.ELSEWHERE)
    return name, target


def _target(label: str, otherwise: Target) -> Target:
    return next((target for target, pattern in _TARGETS if pattern.search(label)), otherwise)
