"""Writes a spec as `queues.yaml`, the form that people edit and keep in git, and reads it back."""

import re
from typing import Any

import yaml

from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.yamltext import YamlValue

SPEC_FILE = "queues.yaml"
# Marks a bundle's manifest, which otherwise starts with the same fields as a spec.
MANIFEST_KIND = "queueconf-bundle"

# Text that reads back unchanged without quotes, here and as the same text or number in other YAML parsers.
_BARE_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]*[1-9]|\.0)?")
_BARE_TEXT = re.compile(r"(?!(y|n|yes|no|on|off|true|false|null)$)([a-z_][\w.,/=-]*|[0-9.]+w)", re.I | re.A)


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    if _BARE_NUMBER.fullmatch(text):
        return dumper.represent_scalar(f"tag:yaml.org,2002:{'float' if '.' in text else 'int'}", text)
    if text in ("true", "false"):
        return dumper.represent_scalar("tag:yaml.org,2002:bool", text)
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=None if _BARE_TEXT.fullmatch(text) else '"')


class _Quoted(str):
    """Text that looks like a number but is not one, such as a version."""


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(_Quoted, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), '"'))


def dump(spec: Spec) -> bytes:
    document = spec.model_dump(mode="json", exclude_defaults=True)
    document["version"] = _Quoted(spec.version)
    # One quoted string a line keeps every byte, and still gives line-by-line differences in git.
    for file in document.get("files", ()):
        file["lines"] = re.findall(r"[^\n]*\n|[^\n]+", file.pop("text"))
    return to_yaml(document).encode()


def to_yaml(document: object) -> str:
    """Writes YAML whose every scalar reads back as the same text."""
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)


def is_spec(document: YamlValue) -> bool:
    """Whether a parsed document is a `queues.yaml`, and not a bundle's manifest or some other YAML."""
    if not isinstance(document, dict) or not isinstance(document.get("scheduler"), str):
        return False
    return document.get("kind") != MANIFEST_KIND and ("queues" in document or "format" in document)


def resembles_spec(document: YamlValue) -> bool:
    """Whether a parsed document has any of a spec's top-level fields."""
    return isinstance(document, dict) and not document.keys().isdisjoint(Spec.model_fields)


def from_document(document: YamlValue, file_name: str) -> Spec:
    """Builds a spec from a parsed `queues.yaml`. Raises InputError if it is not valid."""
    assert isinstance(document, dict)
    if document.get("format") != "1":
        raise InputError(
            f"This queueconf reads “format: 1”, and the file's format is {document.get('format') or 'missing'}.",
            file=file_name,
        )
    # `root.a:` or `settings:` with nothing after it means an empty one.
    fields: dict[str, Any] = {name: value for name, value in document.items() if value is not None} | {"format": 1}
    if isinstance(queues := fields.get("queues"), dict):
        fields["queues"] = {path: _without_nulls(queue) for path, queue in queues.items()}
    if isinstance(presets := fields.get("presets"), dict):
        fields["presets"] = {name: {} if values is None else values for name, values in presets.items()}
    if isinstance(layers := fields.get("layers"), list):
        fields["layers"] = [_without_nulls(layer) for layer in layers]
    if isinstance(files := fields.get("files"), list):
        fields["files"] = [_join_lines(file, file_name) for file in files]
    return Spec.from_input(fields, file=file_name)


def _without_nulls(entry: YamlValue) -> YamlValue:
    if isinstance(entry, dict):
        return {name: value for name, value in entry.items() if value is not None}
    return {} if entry is None else entry


def _join_lines(file: YamlValue, file_name: str) -> YamlValue:
    """Turns the `lines` that `dump` writes for a native file back into its `text`."""
    if not isinstance(file, dict) or not isinstance(lines := file.get("lines"), list):
        return file
    texts = []
    for number, line in enumerate(lines, 1):
        if isinstance(line, str):
            texts.append(line)
        elif line is not None:
            cause = f"Item {number} in the lines of {file.get('name') or 'a file'} is not text. Put quotes around it."
            raise InputError(cause, file=file_name)
    return {name: value for name, value in file.items() if name != "lines"} | {"text": "".join(texts)}
