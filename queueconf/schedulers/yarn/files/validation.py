"""Refuses a spec that could not be exported as a capacity-scheduler.xml, or that must not be stored.

Whether YARN would accept the export is a separate question, which the check package answers.
"""

import codecs
import re

from queueconf.core.resources.amounts import MEMORY
from queueconf.core.secrets.redaction import secret_error
from queueconf.core.spec.model import Section, Site, Spec
from queueconf.core.text.inputs import INVALID_XML_CHARS, InputError, check_value_length
from queueconf.core.text.yamltext import YamlValue
from queueconf.core.variables.expressions import VariablePath
from queueconf.core.variables.layers import format_yaml_value, variable_name, walk_leaves
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.files import daemon_files, scheduler_reply, size_limits
from queueconf.schedulers.yarn.hadoop_xml.definitions import read_definitions
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.properties import KEY_FAMILIES


def validate_spec(spec: Spec) -> None:
    validate_nodes(spec)
    for name, text in (item for values in spec.presets.values() for item in values.items()):
        validate_preset_value(name, text)
    for variable, value in (leaf for layer in spec.layers for leaf in walk_leaves(layer.values)):
        validate_variable(variable, value)
    _validate_files(spec)
    site = spec.site or Site()
    for key in (*site.set, *site.shadowed, *spec.other, *read_definitions(spec.files).by_key):
        if daemon_files.is_never_stored(key):
            raise secret_error(key)
    for queue in spec.live or ():
        scheduler_reply.validate_state(queue)
    for path in spec.queues.keys() - {keys.ROOT}:
        parent, _, name = path.rpartition(".")
        if not path.startswith(keys.ROOT + ".") or not keys.is_ordinary_name(name):
            raise InputError(f"“{path}” is not a full queue path, such as root.analytics.bi.")
        if parent != keys.ROOT and parent not in spec.queues:
            raise InputError(f"{path} is listed, but its parent {parent} is not.")
    authored = [(Section.OTHER, "", ""), (Section.SETTINGS, "", keys.PREFIX)]
    for section, path, prefix in authored + [(Section.QUEUE, path, keys.queue_key(path, "")) for path in spec.queues]:
        for name in spec.values_in(section, path):
            right_section, right_path, right_name = keys.locate_key(prefix + name, spec.queues)
            if (right_section, right_path) != (section, path):
                raise InputError(
                    f"Move {name} from {path or section} to {right_path or right_section}, as {right_name}."
                )
    validate_keys(spec)


def validate_keys(spec: Spec) -> None:
    for key, text in Config(spec).own.items():
        validate_text(key, text)
    size_limits.check_size(spec)


def validate_preset_value(name: str, text: str) -> None:
    validate_text(name, text)
    if not is_own_key(name):
        raise InputError(
            f"A preset cannot set “{name}”. It takes the keys of one queue, without its path or its children."
        )


def is_own_key(name: str) -> bool:
    """Whether the name is a key of the queue itself, and neither its list of children nor a child's key."""
    first, dot, _ = name.partition(".")
    is_list = name.rpartition(".")[2] == "queues"
    return bool(name) and java.trim(name) == name and not is_list and (not dot or first in KEY_FAMILIES)


def validate_variable(path: VariablePath, value: YamlValue) -> None:
    validate_text(variable_name(path), format_yaml_value(value))


def validate_text(key: str, text: str) -> None:
    check_value_length(key, text)
    if found := INVALID_XML_CHARS.search(key + text):
        raise InputError(f"{key!r} holds the character U+{ord(found[0]):04X}, which XML cannot carry.")


def validate_nodes(spec: Spec) -> None:
    for group in spec.nodes:
        if not group.per_node[MEMORY]:
            raise InputError(f"“{group.resources}” gives the nodes no {MEMORY}. Write memory-mb=32768,vcores=32.")
        if not re.fullmatch(r"([0-9a-zA-Z][0-9a-zA-Z_-]{0,254})?", group.label):
            raise InputError(f"YARN takes only letters, digits, - and _ in a node label, so not “{group.label}”.")


def _validate_files(spec: Spec) -> None:
    names = [file.name for file in spec.files]
    if names and (names[0] != keys.MAIN_FILE or len(set(names)) < len(names)):
        raise InputError(f"The first of `files` must be {keys.MAIN_FILE}, and no name may be there twice.")
    for name in (*spec.renamed.queues.values(), *spec.renamed.properties.values()):
        validate_text(name, "")
    for file in spec.files:
        try:
            file.text.encode(codecs.lookup(file.encoding).name)
        except (LookupError, UnicodeError, ValueError):
            raise InputError(f"The text cannot be written as {file.encoding}.", file=file.name) from None
