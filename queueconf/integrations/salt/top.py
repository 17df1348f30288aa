"""Which files a top file gives a minion, and the names that Salt knows files by."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from queueconf.core.text.inputs import InputError
from queueconf.integrations.salt import typed
from queueconf.integrations.salt.reading import Reading
from queueconf.integrations.salt.remarks import Kind
from queueconf.integrations.salt.sheets import parsed
from queueconf.integrations.salt.targets import Target, verdicts
from queueconf.integrations.salt.template import Template


class Root:
    """The folder of a top file."""

    def __init__(self, reading: Reading, folder: str) -> None:
        self._tree, self._prefix = reading.tree, folder + "/" * bool(folder)
        paths = [x.removeprefix(self._prefix) for x in self._tree.names if x.startswith(self._prefix)]
        bare = {x.removesuffix(".sls").removesuffix("/init") for x in paths if x.endswith(".sls")}
        self.names = sorted({each.replace("/", ".") for each in bare})

    def matching(self, pattern: str) -> list[str]:
        return [name for name in self.names if fnmatchcase(name, pattern)]

    def path_of(self, name: str) -> str | None:
        stem = self._prefix + name.replace(".", "/")
        return next((path for path in (f"{stem}.sls", f"{stem}/init.sls") if path in self._tree), None)


class Listed(NamedTuple):
    name: str
    # Where it is named.
    file: str
    line: int | None
    may_be_missing: bool = False


class _Entry(NamedTuple):
    target: Target
    names: list[str]
    order: int
    may_be_missing: bool
    template: Template


def line_with(template: Template, text: str) -> int | None:
    lines = enumerate(template.masked.split("\n"), 1)
    return next((template.line_of(n) for n, line in lines if text in line and line.lstrip()[:1] != "#"), None)


def listed_in(reading: Reading, root: Root, top: str) -> list[Listed]:
    entries = sorted(dict(_entries(reading, root, top)).values(), key=lambda entry: entry.order)
    optional = {name for entry in entries if entry.may_be_missing for name in entry.names}
    found: dict[str, Listed] = {}
    for entry, verdict in zip(entries, verdicts([x.target for x in entries], reading.choices.minion, top), strict=True):
        text, template = entry.target.text, entry.template
        if verdict is None or typed.UNKNOWN in text:
            verdict = _as_told(reading, entry)
        for name in entry.names if verdict else ():
            found.setdefault(name, Listed(name, template.file, line_with(template, f"- {name}"), name in optional))
    return [each._replace(name=name) for each in found.values() for name in root.matching(each.name) or [each.name]]


def _as_told(reading: Reading, entry: _Entry) -> bool:
    text = typed.without_marks(entry.target.text)
    reading.undecided.append(text)
    place = entry.template.file, line_with(entry.template, text)
    if text in reading.choices.matching:
        reading.say(Kind.NOTE, f"The target {text} is taken to match, as you said.", *place)
        return True
    cause = f"The id does not decide the target {text}: Salt needs grains or other data for it."
    reading.say(
        Kind.UNKNOWN, f"{cause} Unless you say that it matches, this leaves out {', '.join(entry.names)}.", *place
    )
    return False


def _entries(reading: Reading, root: Root, top: str) -> Iterator[tuple[Any, _Entry]]:
    """A target that is there again, in an included top file, replaces the first."""
    tops = [_top_file(reading, top)]
    included = tops[0][1].pop("include", [])
    for name in dict.fromkeys(map(str, included if isinstance(included, list) else [included])):
        if (path := root.path_of(name)) is None:
            raise InputError(f"It includes {name}, which is not in the tree.", file=top)
        tops.append(_top_file(reading, path))
    environments = list(dict.fromkeys(name for _, document in tops for name in document if name != "include"))
    chosen = environments[0] if len(environments) == 1 else "base"
    for other in (each for each in environments if each != chosen):
        reading.say(Kind.UNKNOWN, f"Only the environment {chosen} is read. {other} has a root of its own.", top)
    for template, document in tops:
        targets = document.get(chosen, {})
        if not isinstance(targets, dict) or not all(isinstance(each, list) for each in targets.values()):
            cause = f"Under {chosen}, a top file has targets, each with a list of names. This has something else."
            raise InputError(cause, file=template.file, line=line_with(template, str(chosen)))
        for target, items in targets.items():
            if isinstance(target, str):
                yield target, _entry(target, items, template)
            else:
                reading.say(Kind.NOTE, f"To Salt, the target {target} is no text and matches nobody.", template.file)


def _entry(target: str, items: list[Any], template: Template) -> _Entry:
    options = {key: value for item in items if isinstance(item, dict) for key, value in item.items()}
    try:
        order = int(options.get("order", 0))
    except (TypeError, ValueError, OverflowError):
        order = 0
    names = [item for item in items if isinstance(item, str)]
    matcher = str(options.get("match", "compound"))
    return _Entry(Target(target, matcher), names, order, bool(options.get("ignore_missing")), template)


def _top_file(reading: Reading, path: str) -> tuple[Template, dict[Any, Any]]:
    template, is_json = reading.sls(path)
    parsed(reading, template)
    document = reading.salts(template, reading.rendered(template, {"pillar": {}}, is_stack=False), is_json=is_json)
    if not isinstance(document, dict):
        cause = f"{posixpath.basename(path)} should map an environment, such as base, to its targets."
        raise InputError(cause, file=path)
    return template, document
