"""Moves the rules to another key. The result is read back, and refused unless it gives the very same rules."""

from collections.abc import Sequence
from dataclasses import replace

from queueconf.core.edits import Edit, SetValue, UnsetValue, apply_edits
from queueconf.core.text.inputs import InputError
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.placement.form_fields import json_text, parse_clauses
from queueconf.schedulers.yarn.editors.placement.splitting import mask_expressions, split_json_rules
from queueconf.schedulers.yarn.editors.placement.written_rules import (
    FORMAT_KEY,
    WrittenList,
    WrittenRule,
    own_address,
    read_rule_lists,
    written_text,
)
from queueconf.schedulers.yarn.resolve.rules import JSON_FILE, JSON_RULES, LEGACY_KEYS, rules_file_text
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn.common.base import TreeFacts


def convert_to_json(tree: YarnTree) -> list[Edit]:
    if not tree.release.has_rule_engine:
        raise InputError(f"Hadoop {tree.spec.version} has no JSON rules.")
    sheets = [sheet for sheet in read_rule_lists(tree) if sheet.key in LEGACY_KEYS and sheet.items]
    if not sheets:
        raise InputError("No legacy rules are in force.")
    if has_invalid_value(tree.settings.value(FORMAT_KEY.removeprefix(keys.PREFIX))):
        raise InputError("mapping-rule-format is neither legacy nor json, so YARN reads no rules. Correct it first.")
    if tree.text(JSON_RULES).strip():
        raise InputError("mapping-rule-json holds rules that are not in force, and they would be lost. Clear it first.")
    texts = [text for sheet in sheets for item in sheet.items if (text := _converted(sheet, item))]
    document = split_json_rules("")
    assert document
    edits = [_set(tree, JSON_RULES, document.joined(texts)), _set(tree, FORMAT_KEY, "json")]
    return _verified(tree, [*edits, *_cleared(tree, [sheet.key for sheet in sheets])])


def _converted(sheet: WrittenList, item: WrittenRule) -> str:
    """Empty for a repeat, which YARN drops."""
    if problem := next((each for each in item.readings if isinstance(each, str)), None):
        raise InputError(f"{problem} Repair or remove it first.")
    if not item.readings:
        if mask_expressions(item.text) == item.text or sheet.texts.count(item.text) > 1:
            return ""
        raise InputError(
            f"{quoted(item.text)} adds no rule with today's variables, but may with others. Remove it first."
        )
    clauses = parse_clauses(sheet.key, item.text) if sheet.pieces else None
    if item.rule is None or clauses is None:
        raise InputError(
            f"In {quoted(item.text)}, an expression or variable stands for more than a name or a queue. "
            "JSON could not keep it. Write those rules out first."
        )
    if item.rule.matches == "*" and item.rule.subject != "application":
        in_json = "means everyone" if item.rule.subject == "user" else "is refused"
        raise InputError(
            f"Rule {item.rule.number} matches only a {item.rule.subject} whose name is *. In JSON that name "
            f"{in_json}. Make it a rule for anyone, or remove it."
        )
    return json_text(clauses)


def inline_rules(tree: YarnTree) -> list[Edit]:
    edits: list[Edit] = []
    for sheet in (each for each in read_rule_lists(tree) if each.items):
        if sheet.key == JSON_FILE:
            # Hadoop expands ${variables} in a key, but not in a file.
            text = (rules_file_text(tree) or "").replace("\r\n", "\n").replace("${", "\\u0024{").strip(" \t\r\n")
            edits += [_set(tree, JSON_RULES, escape_jinja(text) or " "), *_cleared(tree, [JSON_FILE])]
        elif tree.config.from_site(sheet.key) and sheet.key not in tree.config.site.final:
            edits.append(_set(tree, sheet.key, written_text(tree, sheet.key)))
    if not edits:
        raise InputError("No other file holds rules that could be brought in.")
    return _verified(tree, edits)


def _set(tree: YarnTree, key: str, text: str) -> Edit:
    if key in tree.config.site.final:
        raise InputError(f"{keys.SITE_FILE} makes {key} final, so it can be changed only there.")
    return SetValue(at=own_address(tree, key), value=text)


def _cleared(tree: YarnTree, old_keys: Sequence[str]) -> list[Edit]:
    """A key that another reads as a ${variable} stays."""
    needed = TreeFacts(tree).variables
    return [UnsetValue(at=own_address(tree, key)) for key in old_keys if key in tree.config.own and key not in needed]


def _verified(tree: YarnTree, edits: list[Edit]) -> list[Edit]:
    after = YarnTree(apply_edits(tree.spec, edits)).rules
    kept = {replace(rule, key="") for rule in after.rules}
    for rule in tree.rules.rules:
        if replace(rule, key="") not in kept:
            raise InputError(
                f"Rule {rule.number} would change its meaning, through what an expression or variable gives. "
                "Write that out first."
            )
    if after.next_number != tree.rules.next_number or len(after.rules) != len(tree.rules.rules):
        raise InputError("YARN would read other rules than it does now.")
    return edits
