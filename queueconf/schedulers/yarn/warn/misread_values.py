"""Warns of values that YARN reads as something other than what they say."""

import re
import unicodedata
from collections.abc import Iterator

from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.core.text.words import did_you_mean, format_list
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import ParsedKey
from queueconf.schedulers.yarn.resolve.resource_types import BUILT_IN
from queueconf.schedulers.yarn.values.types import BOOLEAN, EXACT_BOOLEAN, quoted
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts, for_each_key

_INVISIBLE = re.compile("[\u00a0\u2000-\u200d\u202f\u2060\u3000\ufeff]")
_LISTS_OF_NAMES = (".queues", ".queue-mappings", keys.LABELS, *keys.ACL_NAMES)
_BOOLEAN_WORDS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "enable", "enabled", "ture", "treu", "tru"), "true"),
    **dict.fromkeys(("false", "no", "n", "off", "0", "disable", "disabled", "flase", "fasle", "fals"), "false"),
}


def losing_duplicates(facts: TreeFacts) -> Iterator[DraftWarning]:
    config = facts.tree.config
    repeated = [key for key, definitions in config.imported.by_key.items() if len(definitions) > 1]
    in_both = [key for key in (*config.site.set, *config.site.final) if key.startswith(keys.PREFIX)]
    for key in dict.fromkeys(key for key in repeated + in_both if key in config.own):
        used = facts.raw.get(key)
        for loser in config.shadowed(key):
            if loser.text and not (used is not None and _is_same(key, loser.text, used)):
                origin = loser.origin
                where = f"line {origin.line} of {origin.file}" if origin and origin.line else loser.where
                message = (
                    f"{key.removeprefix(keys.PREFIX)} is {quoted(loser.text)} in {where}, but {loser.why}. "
                    f"YARN uses {'its default' if used is None else quoted(used)}."
                )
                yield DraftWarning("losing-duplicate", message, keys.locate_key(key, facts.queues)[1], key, cause="")
                break


def _is_same(key: str, first: str, second: str) -> bool:
    if (number := java.parse_float(first)) is not None:
        return number == java.parse_float(second)
    # In an ACL, a leading space turns users into groups.
    return keys.same_text(key, first.rstrip(), second.rstrip())


@for_each_key()
def invalid_booleans(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    if entry.rows[0].type is not BOOLEAN and entry.rows[0].type is not EXACT_BOOLEAN:
        return
    key, row, text = entry.key, entry.rows[0], facts.tree.text(entry.key)
    word = (text if row.type is EXACT_BOOLEAN else java.trim(text)).lower()
    if word in ("true", "false", "") or facts.needs_environment(key):
        return
    meant = _BOOLEAN_WORDS.get(word.strip("\"' \t\r\n"))
    if meant == "false" and row.type is EXACT_BOOLEAN:
        return
    outcome = "takes it as false" if row.type is EXACT_BOOLEAN else "goes on as if it were not set"
    message = f"{row.name} is {quoted(text)}, which is neither true nor false, so YARN {outcome}."
    editable = not facts.tree.config.from_site(key)
    fix = fixes.change_keys(facts.tree, f"Set it to {meant}", put={key: meant}) if meant and editable else None
    yield DraftWarning("not-a-boolean", message, facts.static_path(entry.path), key, fix, f"{row.name}={word}")


def invisible_characters(facts: TreeFacts) -> Iterator[DraftWarning]:
    """Such characters come with text pasted from a web page or a document, and YARN keeps them in the name."""
    for key, text in facts.tree.config.own.items():
        if not text.isascii() and key.endswith(_LISTS_OF_NAMES) and (found := _INVISIBLE.search(text)):
            character = f"{unicodedata.name(found[0]).lower()} (U+{ord(found[0]):04X})"
            message = (
                f"{key.removeprefix(keys.PREFIX)} holds a {character}. "
                "YARN takes it as part of a name, which then matches nothing that people type."
            )
            retyped = _INVISIBLE.sub(lambda match: " " if match[0].isspace() else "", text)
            fix = None if key.endswith(".queues") else fixes.change_keys(facts.tree, "Retype it", put={key: retyped})
            yield DraftWarning(
                "invisible-character", message, keys.locate_key(key, facts.queues)[1], key, fix, character
            )


@for_each_key("capacity", "maximum-capacity")
def voided_capacities(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    """Finds capacities in brackets that legacy queue mode drops whole, since it finds no memory in them."""
    if not facts.tree.is_legacy or (entry.path == keys.ROOT and not entry.template):
        return
    row, text = entry.rows[0], facts.tree.text(entry.key)
    value = facts.parsed(entry.key, row, entry.label) if "[" in text and re.search("[1-9]", text) else None
    if value is None or value.amounts[MEMORY] or value.weight is not None:
        return
    repaired = re.sub(r"(?<=\d)([KMGT])(i?B)?\b", lambda unit: unit[1].upper() + "i", text, flags=re.I)
    if repaired != text:
        why = "its units are Mi, Gi and Ti, spelt just so"
    elif re.search(r"\d[%w]", text):
        why = "percentages and weights in brackets count only with legacy-queue-mode.enabled off"
    else:
        why = "it finds no memory in it, as in memory=4096"
    whose = f"each queue made from this template of {entry.path}" if entry.template else entry.path
    effect = "is guaranteed no memory" if row.name == "capacity" else "may grow as far as its parent"
    message = f"YARN drops {quoted(text)}, since {why}. So {whose} {effect}."
    fix = fixes.change_keys(facts.tree, f"Write {repaired}", put={entry.key: repaired}) if repaired != text else None
    yield DraftWarning("voided-capacity", message, facts.static_path(entry.path), entry.key, fix, why)


@for_each_key("capacity", "maximum-capacity")
def unlisted_resources(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    tree = facts.tree
    if not tree.config.knows_resource_types:
        return
    text = tree.text(entry.key)
    named = re.findall(r"([^\s,=\[]+)\s*=", text) if "[" in text and not facts.needs_environment(entry.key) else []
    unlisted = [name for name in named if name not in (*BUILT_IN, *tree.parse_context.resource_names)]
    # Without memory the whole value is dropped, which has a warning of its own.
    if unlisted and {"memory", MEMORY} & set(named):
        message = (
            f"{keys.RESOURCE_TYPES} does not list {format_list(unlisted)}, "
            f"so YARN leaves that out of {quoted(text)}."
            f"{did_you_mean(unlisted[0], tree.parse_context.resource_names)}"
        )
        yield DraftWarning("unlisted-resource", message, facts.static_path(entry.path), entry.key, cause=unlisted[0])


@for_each_key(*keys.ALLOCATION_PARTS)
def zero_allocation_parts(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    is_overruled = entry.key.rpartition(".")[0] + ".maximum-allocation" in facts.raw
    if not is_overruled and (most := facts.value_of(entry)) is not None and most <= 0:
        message = f"{entry.name} is {most}, so no container fits {_describe_queues(entry)} and every job is rejected."
        yield DraftWarning("zero-allocation", message, facts.static_path(entry.path), entry.key, cause=entry.name)


@for_each_key("maximum-allocation")
def zero_allocations(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    amounts, text = facts.parsed(entry.key, entry.rows[0]), facts.tree.text(entry.key)
    if amounts is None:
        return
    # An explicit 0 is the usual way to keep a queue off GPUs.
    others = [name for name in facts.tree.parse_context.resource_names[2:] if name.rpartition("/")[2] + "=" not in text]
    if not (missing := [name for name in (MEMORY, VCORES, *others) if not amounts[name]]):
        return
    victims = "every job" if missing[0] in (MEMORY, VCORES) else "every request for it"
    message = f"{quoted(text)} leaves {' and '.join(missing)} at 0, so {victims} is rejected {_describe_queues(entry)}."
    fix = None
    if MEMORY in missing and re.search(r"memory=[1-9]\d*\s*(,|$)", text):
        message += " After memory=, a bare number is bytes; write memory-mb=."
    elif amounts and set(amounts) <= {MEMORY, VCORES} and text.count("=") == len(amounts):
        head = entry.key.removesuffix(entry.name)
        put = {head + name: str(amounts[part]) for name, part in keys.ALLOCATION_PARTS.items() if amounts[part]}
        fix = fixes.change_keys(facts.tree, "Limit only what it names", put=put, remove=[entry.key])
    yield DraftWarning("zero-allocation", message, facts.static_path(entry.path), entry.key, fix, " ".join(missing))


def _describe_queues(entry: ParsedKey) -> str:
    if entry.template:
        return f"in the queues made from this template of {entry.path}"
    return f"in {entry.path} and any queue that inherits from it"
