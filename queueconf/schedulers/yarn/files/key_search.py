"""Finds Hadoop's keys anywhere in a document, whichever vendor's it is.

Keys come in groups: a mapping, a list of names and values, or a string that holds XML, JSON or key=value lines.
The names around such a group often say which of Hadoop's files it is meant for.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum

from queueconf.core.spec.model import NativeFile
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import daemon_files, keyvalue
from queueconf.schedulers.yarn.hadoop_xml import definitions, xmlfile
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE

# Cloudera Manager has its own names for Hadoop's keys, such as yarn_acl_enable.
_CLOUDERA_KEYS = (*(name for name in SCHEDULER_WIDE if name.startswith("yarn.")), keys.PREFIX + "resource-calculator")
_CLOUDERA_NAMES = {re.sub(r"[.-]", "_", key): key for key in _CLOUDERA_KEYS}

# Names that sound like settings of this scheduler. The Fair Scheduler's are in most templates, and change nothing here.
CLOUDERA_SCHEDULER_SETTING = re.compile(
    r"yarn_scheduler_(?!fair_|increment_)|yarn_(acl|admin_acl|node_labels?|resource_types)"
    r"|(yarn_)?resourcemanager_(scheduler_|monitor_capacity|recovery_enabled|work_preserving|ha_)|resource_types$"
)


class DestinationFile(Enum):
    """The file of Hadoop's that a group of keys is meant for."""

    UNKNOWN = "unknown"
    SCHEDULER = keys.MAIN_FILE
    SITE = keys.SITE_FILE
    CORE = keys.CORE_FILE
    RESOURCE_TYPES = keys.RESOURCE_TYPES_FILE
    ELSEWHERE = "another file"


_DESTINATION_PATTERNS = (
    (DestinationFile.SCHEDULER, re.compile(r"capacity[-_]?scheduler", re.I)),
    (
        DestinationFile.SITE,
        re.compile(r"yarn[-_]?site|^yarn:$|(resourcemanager|yarn_service)_config_safety_valve", re.I),
    ),
    (DestinationFile.CORE, re.compile(r"core[-_]?site|^core:$", re.I)),
    (DestinationFile.RESOURCE_TYPES, re.compile(r"^resource[-_]?types", re.I)),
    (
        DestinationFile.ELSEWHERE,
        re.compile(r"(hdfs|mapred|hive|tez|spark\d?)[-_](site|defaults)|safety_valve|:$", re.I),
    ),
)
# Dataproc writes "yarn:KEY", and Hadoop's container images "YARN-SITE.XML_KEY".
_PREFIXED = re.compile(r"([\w-]+:|[\w-]+[._]xml_)(\w+\..+)", re.I)
_DIRECTIVE = re.compile(r"\s*%\{[~\s]*(if|for|else|endif|endfor)\b[^}]*\}\s*")


@dataclass
class KeyGroup:
    """Keys that stand together in a document."""

    # Its path in the document, for messages.
    place: str
    destination: DestinationFile
    values: dict[str, yamltext.YamlValue] = field(default_factory=dict)
    finals: tuple[str, ...] = ()
    # It has all the keys of its file, and not only someone's overrides.
    whole: bool = False

    @property
    def site_file(self) -> str | None:
        return self.destination.value if self.destination.value in keys.SITE_FILES else None


def find_key_groups(file: InputFile) -> list[KeyGroup]:
    search = _GroupFinder(file.name)
    text = file.text()
    if xmlfile.is_bare_properties(file):
        return [_xml_group(text, file.name)]
    if keyvalue.is_key_value(text):
        return list(search.entries(keyvalue.parse_lines(text, file.name), (), DestinationFile.UNKNOWN))
    documents = yamltext.load_all(_without_directives(text, file.name), repeated_keys=True)
    return list(search.node(documents[0] if len(documents) == 1 else documents, (), DestinationFile.UNKNOWN))


def _without_directives(text: str, file: str) -> InputFile:
    """Blanks Terraform's %{ if } and %{ for } lines. Raises InputError if a key that we need is inside one."""
    lines, depth = text.split("\n"), 0
    for index, line in enumerate(lines):
        if directive := _DIRECTIVE.fullmatch(line):
            depth += {"if": 1, "for": 1, "else": 0}.get(directive[1], -1)
            lines[index] = ""
        elif depth and any(map(daemon_files.affects_scheduler, re.findall(r"yarn\.[\w./-]+", line))):
            raise InputError(
                "This key depends on a template's %{ if } or %{ for }. Bring the file as Terraform renders it.",
                file=file,
                line=index + 1,
            )
    return InputFile(file, "\n".join(lines).encode())


def _xml_group(
    text: str, file: str, place: str = "", destination: DestinationFile = DestinationFile.UNKNOWN
) -> KeyGroup:
    """Reads a group from a whole XML configuration, or from <property> elements with no root element."""
    body = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    try:
        found = definitions.read_definitions((NativeFile(name="XML", text=f"<configuration>{body}</configuration>"),))
    except InputError as error:
        raise InputError(error.cause, file=", ".join(filter(None, [file, place])), line=error.line) from None
    if found.missing:
        raise InputError(f"This includes {found.missing[0].href}. Bring the XML files themselves.", file=file)
    return KeyGroup(place, destination, dict(found.values()), tuple(found.finals))


class _GroupFinder:
    """Walks a parsed document, and the documents that are embedded in its strings."""

    def __init__(self, file: str) -> None:
        self.file = file

    def node(self, node: yamltext.YamlValue, path: tuple[str, ...], destination: DestinationFile) -> Iterator[KeyGroup]:
        if len(path) > yamltext.MAX_NESTING:
            raise InputError(f"This is nested deeper than the limit of {yamltext.MAX_NESTING} levels.", file=self.file)
        if isinstance(node, dict):
            for name, value in node.items():
                if name.lower() in ("classification", "type", "name") and isinstance(value, str):
                    destination = _guess_destination(value, destination)
            for group in self.entries(node.items(), path, destination):
                group.whole |= _is_ambari_version(node, group)
                yield group
        elif isinstance(node, list):
            listed = (_list_item_as_entry(item) or (f"item {number}", item) for number, item in enumerate(node, 1))
            yield from self.entries(listed, path, destination)
        elif node and destination is DestinationFile.CORE:
            # core-site.xml is read only for its variables, and is often a template, so errors in it are ignored.
            with suppress(InputError):
                yield from self.embedded(node, path, destination)
        elif node and "yarn." in node and destination is not DestinationFile.ELSEWHERE:
            yield from self.embedded(node, path, destination)

    def embedded(self, text: str, path: tuple[str, ...], destination: DestinationFile) -> Iterator[KeyGroup]:
        place = " › ".join(path)
        if text.lstrip().startswith("<") and "<property" in text:
            group = _xml_group(text, self.file, place, destination)
            # A ConfigMap holds a whole file. A Cloudera safety valve holds only overrides.
            group.whole = "<configuration" in text and bool(path) and definitions.base_name(path[-1]) in keys.SITE_FILES
            yield group
        elif text.lstrip().startswith(("{", "[")) and keys.PREFIX in text:
            inner = InputFile(f"{self.file}, {place}", text.encode())
            yield from self.node(yamltext.load(inner, repeated_keys=True), (*path, "JSON"), destination)
        elif keyvalue.is_key_value(text) and (keys.PREFIX in text or destination is DestinationFile.SITE):
            yield from self.entries(keyvalue.parse_lines(text, f"{self.file}, {place}"), path, destination)

    def entries(
        self, entries: Iterable[tuple[str, yamltext.YamlValue]], path: tuple[str, ...], destination: DestinationFile
    ) -> Iterator[KeyGroup]:
        groups: dict[DestinationFile, KeyGroup] = {}
        for name, value in entries:
            key, own_destination = _normalise_key(name.strip(), destination)
            if own_destination not in groups:
                groups[own_destination] = KeyGroup(" › ".join(path), own_destination)
            values = groups[own_destination].values
            if isinstance(value, dict) and "value" in value and value.keys() <= {"value", "final", "description"}:
                # Salt's hadoop-formula writes each property this way.
                if str(value.get("final")).lower() == "true":
                    groups[own_destination].finals += (key,)
                value = value["value"]
            if key == keys.ROOT_QUEUES and values.get(key, value) != value:
                raise InputError(
                    f"{key} is set twice, differently, so this may be two configurations. Keep one.", file=self.file
                )
            values[key] = value
            # Ambari repeats keys under properties_attributes, with flags for values.
            if not key.startswith("yarn.") and name != "properties_attributes":
                yield from self.node(value, (*path, name), _guess_destination(name, own_destination))
        yield from filter(_may_matter, groups.values())


def _may_matter(group: KeyGroup) -> bool:
    if group.destination is DestinationFile.CORE:
        return True
    return any(key.startswith("yarn.") or CLOUDERA_SCHEDULER_SETTING.match(key) for key in group.values)


def _is_ambari_version(holder: dict[str, yamltext.YamlValue], group: KeyGroup) -> bool:
    """Whether the group is a tagged Ambari version, from which alone Ambari writes the whole file.

    A host group's overrides have a tag too, but few keys.
    """
    if "tag" not in holder or f"{holder.get('type')}.xml" != group.site_file:
        return False
    return group.destination is not DestinationFile.SITE or keys.SCHEDULER_CLASS in group.values


def _list_item_as_entry(item: yamltext.YamlValue) -> tuple[str, yamltext.YamlValue] | None:
    if isinstance(item, str):
        return None if "\n" in item else keyvalue.parse_line(item)
    if not isinstance(item, dict):
        return None
    fields = {name.lower(): value for name, value in item.items()}
    name = fields.get("name", fields.get("key"))
    if isinstance(name, str) and ("value" in fields or name.startswith(keys.PREFIX)):
        return name, fields.get("value")
    if isinstance(name, str) and "relatedname" in fields:
        # Cloudera Manager's full view also lists what is left at its default.
        return name, fields.get("default")
    if isinstance(name, str) and "variable" in fields:
        return f"{name} (a variable of the template)", fields["variable"]
    return next(iter(item.items())) if len(item) == 1 and next(iter(item)).startswith("yarn.") else None


def _normalise_key(name: str, destination: DestinationFile) -> tuple[str, DestinationFile]:
    """Turns a vendor's spelling of a key into Hadoop's, and returns the file that the spelling points to."""
    if name.startswith("YARN_CONF_"):
        # Other images spell -, _ and . as three, two and one underscores.
        key = re.sub("_{1,3}", lambda run: "._-"[len(run[0]) - 1], name.removeprefix("YARN_CONF_"))
        return key, DestinationFile.SITE
    if name in _CLOUDERA_NAMES and destination is not DestinationFile.ELSEWHERE:
        return _CLOUDERA_NAMES[name], DestinationFile.SITE
    if prefixed := _PREFIXED.fullmatch(name):
        return prefixed[2], _guess_destination(prefixed[1], DestinationFile.ELSEWHERE)
    return name, destination


def _guess_destination(label: str, otherwise: DestinationFile) -> DestinationFile:
    return next((destination for destination, pattern in _DESTINATION_PATTERNS if pattern.search(label)), otherwise)
