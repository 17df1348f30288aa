"""Loads YAML as Salt does, where `on` is true and 010 is 10. Layers keep text, and are compared with this."""

import json
from collections.abc import Iterable
from typing import Any

import yaml

from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile

# Placeholders in Salt's values: for an expression that queueconf cannot evaluate, and for one that Salt fails on.
UNKNOWN, FAILED = "queueconfUnknown", "queueconfFailed"
_LONGEST_NUMBER = 100
_MERGE = "tag:yaml.org,2002:merge"


class SaltFails(Exception):
    """Salt itself would report an error here. The message says why, in a few words."""


class _Loader(yaml.CSafeLoader):
    """PyYAML's safe loader with Salt's changes: no repeated keys, no octal numbers and no dates."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        own = [pair for pair in node.value if pair[0].tag != _MERGE]
        super().flatten_mapping(node)
        names = {str(key.value) for key, _ in own}
        node.value = [pair for pair in node.value if str(pair[0].value) not in names] + own

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise SaltFails("it reads two keys of one mapping as the same")
        return mapping

    def construct_integer(self, node: yaml.ScalarNode) -> int | str:
        if len(node.value) > _LONGEST_NUMBER:
            return UNKNOWN
        digits = node.value if node.value.startswith(("0b", "0x")) else node.value.lstrip("0") or "0"
        return self.construct_yaml_int(yaml.ScalarNode(node.tag, digits))


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_integer)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def load_as_salt(text: str, *, is_json: bool = False) -> Any:
    try:
        # Called only to enforce its limits on depth and on aliases, which PyYAML lacks.
        yamltext.load(InputFile("", text.encode()), repeated_keys=True)
        return json.loads(text) if is_json else yaml.load(text, _Loader)
    except (InputError, yaml.YAMLError, ValueError, LookupError, OverflowError):
        raise SaltFails(f"it cannot read the rendered text as {'JSON' if is_json else 'YAML'}") from None


def as_text(scalar: Any) -> str | None:
    if isinstance(scalar, bool):
        return str(scalar).lower()
    return None if scalar is None else str(scalar)


def without_placeholders(text: str) -> str:
    return text.replace(UNKNOWN, "{{ … }}").replace(FAILED, "{{ … }}")


def has_placeholder(value: Any) -> bool:
    return isinstance(value, str) and (UNKNOWN in value or FAILED in value)


def nested_values(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()
