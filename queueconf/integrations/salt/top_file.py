"""Reads a top file, to find which SLS files a minion gets."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from queueconf.core.text.inputs import InputError
from queueconf.integrations.salt import salt_yaml
from queueconf.integrations.salt.import_context import ImportContext, MessageKind
from queueconf.integrations.salt.layer_drafts import parse_yaml
from queueconf.integrations.salt.targets import Target, match_targets
from queueconf.integrations.salt.template import Template
from queueconf.integrations.salt.tree import PillarTree


class PillarRoot:
    """A pillar root: the folder of the top file, in which the SLS name a.b means a/b.sls or a/b/init.sls."""

    def __init__(self, tree: PillarTree, folder: str) -> None:
        self._tree, self._prefix = tree, f"{folder}/" if folder else ""
        paths = [path.removeprefix(self._prefix) for path in tree.names if path.startswith(self._prefix)]
        stems = {path.removesuffix(".sls").removesuffix("/init") for path in paths if path.endswith(".sls")}
        self._sls_names = sorted({stem.replace("/", ".") for stem in stems})

    def names_matching(self, pattern: str) -> list[str]:
        return [name for name in self._sls_names if fnmatchcase(name, pattern)]

    def path_of(self, name: str) -> str | None:
        stem = self._prefix + name.replace(".", "/")
        return next((path for path in (f"{stem}.sls", f"{stem}/init.sls") if path in self._tree), None)


class SlsReference(NamedTuple):
    """An SLS name, with the file and line of the top file or include that names it."""

    name: str
    file: str
    line: int | None
    may_be_missing: bool = False


class _TopEntry(NamedTuple):
    target: Target
    names: list[str]
    order: int
    may_be_missing: bool
    template: Template


def read_top_file(context: ImportContext, root: PillarRoot, top: str) -> list[SlsReference]:
    """Returns the SLS files that the top file at `top` gives the minion, in the order in which Salt merges them."""
    # A target that an included top file repeats replaces the first.
    by_target = {entry.target.text: entry for entry in _read_entries(context, root, top)}
    entries = sorted(by_target.values(), key=lambda entry: entry.order)
    optional = {name for entry in entries if entry.may_be_missing for name in entry.names}
    results = match_targets([entry.target for entry in entries], context.options.minion, top)
    found: dict[str, SlsReference] = {}
    for entry, matches in zip(entries, results, strict=True):
        if matches is None or salt_yaml.UNKNOWN in entry.target.text:
            matches = _user_says_it_matches(context, entry)
        if not matches:
            continue
        for name in entry.names:
            line = entry.template.line_containing(f"- {name}")
            found.setdefault(name, SlsReference(name, entry.template.file, line, name in optional))
    return [sls._replace(name=name) for sls in found.values() for name in root.names_matching(sls.name) or [sls.name]]


def _user_says_it_matches(context: ImportContext, entry: _TopEntry) -> bool:
    """Reports a target that the minion's id does not decide, and returns the user's answer to it."""
    text = salt_yaml.without_placeholders(entry.target.text)
    context.undecided.append(text)
    place = entry.template.file, entry.template.line_containing(text)
    if text in context.options.matching:
        context.report(MessageKind.NOTE, f"The target {text} is taken to match, as you said.", *place)
        return True
    cause = (
        f"The id does not decide the target {text}: Salt needs grains or other data for it. "
        f"Unless you say that it matches, this leaves out {', '.join(entry.names)}."
    )
    context.report(MessageKind.UNKNOWN, cause, *place)
    return False


def _read_entries(context: ImportContext, root: PillarRoot, top: str) -> Iterator[_TopEntry]:
    """Yields the entries of the top file, and then those of the top files that it includes."""
    tops = [_load_top_document(context, top)]
    included = tops[0][1].pop("include", [])
    for name in dict.fromkeys(map(str, included if isinstance(included, list) else [included])):
        if (path := root.path_of(name)) is None:
            raise InputError(f"It includes {name}, which is not in the tree.", file=top)
        tops.append(_load_top_document(context, path))
    environments = list(dict.fromkeys(name for _, document in tops for name in document if name != "include"))
    chosen = environments[0] if len(environments) == 1 else "base"
    for other in (name for name in environments if name != chosen):
        context.report(
            MessageKind.UNKNOWN, f"Only the environment {chosen} is read. {other} has a root of its own.", top
        )
    for template, document in tops:
        targets = document.get(chosen, {})
        if not isinstance(targets, dict) or not all(isinstance(items, list) for items in targets.values()):
            cause = f"Under {chosen}, a top file has targets, each with a list of names. This has something else."
            raise InputError(cause, file=template.file, line=template.line_containing(str(chosen)))
        for target, items in targets.items():
            if isinstance(target, str):
                yield _parse_entry(target, items, template)
            else:
                context.report(
                    MessageKind.NOTE, f"To Salt, the target {target} is no text and matches nobody.", template.file
                )


def _parse_entry(target: str, items: list[Any], template: Template) -> _TopEntry:
    options = {key: value for item in items if isinstance(item, dict) for key, value in item.items()}
    try:
        order = int(options.get("order", 0))
    except (TypeError, ValueError, OverflowError):
        order = 0
    names = [item for item in items if isinstance(item, str)]
    matcher = str(options.get("match", "compound"))
    return _TopEntry(Target(target, matcher), names, order, bool(options.get("ignore_missing")), template)


def _load_top_document(context: ImportContext, path: str) -> tuple[Template, dict[Any, Any]]:
    template, is_json = context.read_sls(path)
    parse_yaml(context, template)  # Only to refuse broken YAML, with its line.
    document = context.load_values(template, {"pillar": {}}, is_json=is_json)
    if not isinstance(document, dict):
        cause = f"{posixpath.basename(path)} should map an environment, such as base, to its targets."
        raise InputError(cause, file=path)
    return template, document
