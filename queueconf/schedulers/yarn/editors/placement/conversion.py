"""Moves placement rules to another key: from the legacy format to JSON, or from another file into the main one.

The result is read back, and refused unless it gives exactly the same rules.
"""

from collections.abc import Sequence
from dataclasses import replace

from queueconf.core.edits import Edit, SetValue, UnsetValue, apply_edits
from queueconf.core.text.inputs import InputError
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.placement.form_fields import json_text, parse_clauses
from queueconf.schedulers.yarn.editors.placement.splitting import NO_JSON_RULES, mask_expressions
from queueconf.schedulers.yarn.editors.placement.written_rules import (
    FORMAT_KEY,
    WrittenList,
    WrittenRule,
    read_rule_lists,
    written_text,
)
from queueconf.schedulers.yarn.resolve.rules import LEGACY_KEYS, rules_file_text
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn.common.base import TreeFacts


def convert_to_json(tree: YarnTree) -> list[Edit]:
    if not tree.release.has_rule_engine:
        raise InputError(f"Hadoop {tree.spec.version} has no JSON rules.")
    rule_lists = [rule_list for rule_list in read_rule_lists(tree) if rule_list.key in LEGACY_KEYS and rule_list.items]
    if not rule_lists:
        raise InputError("No legacy rules are in force.")
    if has_invalid_value(tree.settings.value(FORMAT_KEY.removeprefix(keys.PREFIX))):
        raise InputError("mapping-rule-format is neither legacy nor json, so YARN reads no rules. Correct it first.")
    if tree.text(keys.JSON_RULES).strip():
        raise InputError("mapping-rule-json holds rules that are not in force, and they would be lost. Clear it first.")
    texts = [text for rule_list in rule_lists for item in rule_list.items if (text := _entry_as_json(rule_list, item))]
    edits = [_set_key(tree, keys.JSON_RULES, NO_JSON_RULES.joined(texts)), _set_key(tree, FORMAT_KEY, "json")]
    return _require_same_rules(tree, [*edits, *_unset_keys(tree, [rule_list.key for rule_list in rule_lists])])


def _entry_as_json(rule_list: WrittenList, item: WrittenRule) -> str:
    """Returns "" for a repeated entry, which YARN drops."""
    if problem := next((parsed for parsed in item.parsed_rules if isinstance(parsed, str)), None):
        raise InputError(f"{problem} Repair or remove it first.")
    if not item.parsed_rules:
        if mask_expressions(item.text) == item.text or rule_list.texts.count(item.text) > 1:
            return ""
        raise InputError(
            f"{quoted(item.text)} adds no rule with today's variables, but may with others. Remove it first."
        )
    clauses = parse_clauses(rule_list.key, item.text) if rule_list.split_text else None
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
    """Returns the edits that copy the rules of the JSON file or of yarn-site.xml into capacity-scheduler.xml."""
    edits: list[Edit] = []
    for rule_list in (found for found in read_rule_lists(tree) if found.items):
        if rule_list.key == keys.JSON_FILE:
            # Hadoop expands ${variables} in a key, but not in a file.
            text = (rules_file_text(tree) or "").replace("\r\n", "\n").replace("${", "\\u0024{").strip(" \t\r\n")
            edits += [_set_key(tree, keys.JSON_RULES, escape_jinja(text) or " "), *_unset_keys(tree, [keys.JSON_FILE])]
        elif tree.config.from_site(rule_list.key) and rule_list.key not in tree.config.site.final:
            edits.append(_set_key(tree, rule_list.key, written_text(tree, rule_list.key)))
    if not edits:
        raise InputError("No other file holds rules that could be brought in.")
    return _require_same_rules(tree, edits)


def _set_key(tree: YarnTree, key: str, text: str) -> Edit:
    if key in tree.config.site.final:
        raise InputError(f"{keys.SITE_FILE} makes {key} final, so it can be changed only there.")
    return SetValue(at=keys.address_of(key, tree.spec), value=text)


def _unset_keys(tree: YarnTree, old_keys: Sequence[str]) -> list[Edit]:
    """Leaves a key in place if another value uses it as a ${variable}."""
    needed = TreeFacts(tree).variables
    return [
        UnsetValue(at=keys.address_of(key, tree.spec))
        for key in old_keys
        if key in tree.config.own and key not in needed
    ]


def _require_same_rules(tree: YarnTree, edits: list[Edit]) -> list[Edit]:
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
