"""YAML as Salt reads it, where `on` is true and 010 is 10. The layers never hold this; they are compared with it."""

import json
from typing import Any

import yaml

from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile

# Stand in Salt's values for what cannot be worked out, and for what it fails on.
UNKNOWN, FAILED = "queueconfUnknown", "queueconfFailed"
_LONGEST_NUMBER = 100
_MERGE = "tag:yaml.org,2002:merge"


class SaltFails(Exception):
    """The message says why, in a few words."""


class _Loader(yaml.CSafeLoader):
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

    def whole_number(self, node: yaml.ScalarNode) -> int | str:
        if len(node.value) > _LONGEST_NUMBER:
            return UNKNOWN
        digits = node.value if node.value.startswith(("0b", "0x")) else node.value.lstrip("0") or "0"
        return self.construct_yaml_int(yaml.ScalarNode(node.tag, digits))


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.whole_number)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def load(text: str, *, is_json: bool = False) -> Any:
    try:
        # That reader has limits on depth and on aliases, and this one has none.
        yamltext.load(InputFile("", text.encode()), repeated_keys=True)
        return json.loads(text) if is_json else yaml.load(text, _Loader)
    except (InputError, yaml.YAMLError, ValueError, LookupError, OverflowError):
        raise SaltFails(f"it cannot read the rendered text as {'JSON' if is_json else 'YAML'}") from None


def as_text(scalar: Any) -> str | None:
    if isinstance(scalar, bool):
        return str(scalar).lower()
    return None if scalar is None else str(scalar)


def without_marks(text: str) -> str:
    return text.replace(UNKNOWN, "{{ … }}").replace(FAILED, "{{ … }}")
