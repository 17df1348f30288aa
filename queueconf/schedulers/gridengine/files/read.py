"""Reads what qconf printed into a spec."""

import re
from collections.abc import Iterator, Sequence

from queueconf.core.secrets.redaction import redaction_notice, refuse_secret_text
from queueconf.core.spec.model import NativeFile, QueueSpec, Spec
from queueconf.core.text.inputs import MAX_QUEUES, InputError, InputFile
from queueconf.core.text.secret_text import mask_secrets
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.gridengine.attributes import attributes_of
from queueconf.schedulers.gridengine.files.validation import VERSIONS, validate_name, validate_spec
from queueconf.schedulers.gridengine.keys import is_group
from queueconf.schedulers.gridengine.qconf_text import GROUP_NAME, ImportedObject, parse_objects
from queueconf.schedulers.gridengine.resolve import univa
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import CELL, PARTIAL
from queueconf.schedulers.gridengine.resolve.graphs import reachable

NAME = "gridengine"
_OBJECT_LINE = re.compile(rb"(?:^|\r)(?:\xef\xbb\xbf)?[ \t]*(?:qname|group_name|hostlist)[ \t]+[^\s:=]", re.M)
_INSTANCE = "qconf -sq QUEUE@HOST, which shows one host's values and cannot be loaded"


def empty(version: str = VERSIONS[0]) -> Spec:
    return Spec(format=1, scheduler=NAME, version=version, separator="/")


def holds_objects(file: InputFile) -> bool:
    has_word = any(word in file.data for word in (b"qname", b"group_name", b"hostlist"))  # Far quicker than the regex.
    return has_word and not file.data.startswith((b"#!", b"PK", b"<")) and bool(_OBJECT_LINE.search(file.data))


def read(files: Sequence[InputFile], version: str = VERSIONS[0]) -> Spec:
    found: dict[str, ImportedObject] = {}
    kept = []
    for native in _native_files(files):
        objects = [original for original in parse_objects(native.name, native.text).objects if not original.is_instance]
        if objects:
            kept.append(native)
        for original in objects:
            name = _checked_name(original)
            first = found.setdefault(name, original)
            if first.values != original.values:
                places = " and ".join(
                    f"{one.file}, line {one.name_line and one.name_line.number}" for one in (first, original)
                )
                raise InputError(f"{name} is defined twice, differently: in {places}. Bring one.")
            if len(found) > MAX_QUEUES:
                raise InputError(f"This is past the limit of {MAX_QUEUES:,} queues and host groups.")
    if not found:
        for file in files:
            file.text()  # Raises a more helpful error for a file that is not text.
        what = f"This is the output of {_INSTANCE}" if any(map(holds_objects, files)) else "There is no queue here"
        raise InputError(f"{what}. Bring what qconf -sq QUEUE and qconf -shgrp @GROUP print.")
    queues = {name: QueueSpec(set=_spec_values(name, found[name])) for name in sorted(found, key=is_group)}
    spec = empty(version).model_copy(update={"queues": queues, "files": tuple(kept)})
    validate_spec(spec)
    # This is stored, so that adding a queue or a group later does not turn what is assumed into errors.
    return spec.model_copy(update={"settings": {CELL: PARTIAL}}) if _is_part_of_cell(CellConfig(spec)) else spec


def notices(files: Sequence[InputFile], spec: Spec) -> Iterator[str]:
    read = list(filter(holds_objects, files))
    if not read:
        return  # The spec came from a queues.yaml or a bundle.
    if others := [file.name for file in files if file not in read and not file.data.startswith(b"#!")]:
        yield f"Left out, as no queue or host group is there: {format_list(others)}."
    if names := [file.name for file in read if b"\r" in file.data]:
        yield (
            f"qconf would read the carriage returns in {format_list(names)} as part of each value. An export has none."
        )
    if names := [file.name for file in read if _mask_comments(file.text()) != file.text()]:
        yield redaction_notice([f"a comment in {name}" for name in names])
    instances = []
    for native in _native_files(read):
        objects, skipped = parse_objects(native.name, native.text)
        instances += [native.name for original in objects if original.is_instance]
        if skipped:
            lines = format_list([f"line {line.number} (“{mask_secrets(line.raw.strip())[:40]}”)" for line in skipped])
            yield f"Left out of {native.name}, as no attribute is there: {lines}."
    if instances:
        yield f"Left out of {format_list(list(dict.fromkeys(instances)))}: the output of {_INSTANCE}."


def _native_files(files: Sequence[InputFile]) -> Iterator[NativeFile]:
    for file in filter(holds_objects, files):
        name = re.sub(r"^\.|[\\\x00-\x1f]", "_", file.name.rpartition("/")[2])[:200] or "pasted"
        text = re.sub(r"\r\n?", "\n", file.text())
        if not file.is_stored:
            text = _mask_comments(text)
            refuse_secret_text("a value", text, file=name)
        yield NativeFile(name=name, text=text)


def _mask_comments(text: str) -> str:
    return re.sub(r"(?<!\S)#.*", lambda comment: mask_secrets(comment[0]), text)


def _checked_name(original: ImportedObject) -> str:
    line = original.name_line or next(line for line in original.source_lines if line.attribute)
    try:
        if not original.name_line:
            raise InputError("The queue or host group that starts here has no qname or group_name line.")
        if line.text and is_group(line.text) != (line.attribute == GROUP_NAME):
            raise InputError(f"“{line.text}” is refused: a host group's name starts with @, and a queue's does not.")
        validate_name(line.text)
    except InputError as error:
        raise InputError(error.cause, file=original.file, line=line.number) from None
    return line.text


def _spec_values(path: str, original: ImportedObject) -> dict[str, str]:
    """Returns an object's keys. qmaster requires every attribute, so a missing one is kept as empty, not defaulted."""
    given = original.values
    missing = {name: "" for name in attributes_of(path) if name not in given and not univa.rightly_lacks(given, name)}
    return {name: escape_jinja(text) for name, text in given.items()} | missing


def _is_part_of_cell(config: CellConfig) -> bool:
    """Guesses whether the files are only part of a cell.

    They are if they refer to a missing object, and also have no host groups, or no queues, or only one queue and what
    it refers to.
    """
    if not config.absent_objects:
        return False
    if not config.groups.names or not config.queues:
        return True
    named = {path: [name for name, _ in config.references(path)] for path in config.spec.queues}
    subordinates = {name for queue in config.queues for name in named[queue]}
    first = next((queue for queue in config.queues if queue not in subordinates), config.queues[0])
    return {first, *reachable(named, named[first])} >= named.keys()
