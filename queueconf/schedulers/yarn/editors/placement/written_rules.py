"""Pairs the entries of each rule list, as the admin wrote them, with the rules that YARN reads from them.

The two differ: an expression can expand to several rules, and YARN drops a repeated legacy entry.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.core.edits import Edit, SetValue, UnsetValue
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.editors.placement.splitting import SplitText, split_json_rules, split_mappings
from queueconf.schedulers.yarn.resolve import rules
from queueconf.schedulers.yarn.resolve.rules import LEGACY_KEYS, Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.types import BadValue

FORMAT_KEY = keys.PREFIX + "mapping-rule-format"


class WrittenRule(NamedTuple):
    """One entry of a list, with its expressions and variables still unexpanded."""

    text: str
    first_number: int
    # Each rule that the text expands to, or why YARN cannot read it.
    parsed_rules: Sequence[Rule | str]

    @property
    def rule(self) -> Rule | None:
        """The entry's rule, or None unless it expands to exactly one."""
        return self.parsed_rules[0] if len(self.parsed_rules) == 1 and isinstance(self.parsed_rules[0], Rule) else None


@dataclass(frozen=True)
class WrittenList:
    """The entries of one key.

    Across all lists, a number counts YARN's rules from 1, and a position counts the written entries from 0.
    """

    key: str
    items: Sequence[WrittenRule]
    # None if the text cannot be split into entries. The whole text is then one entry.
    split_text: SplitText | None
    first_number: int = 1
    first_position: int = 0

    @property
    def texts(self) -> list[str]:
        return [item.text for item in self.items]


def written_text(tree: YarnTree, key: str) -> str:
    """Returns the key's value in force, with its expressions unexpanded."""
    return (tree.spec.text_at(tree.config.origin(key).address) or "") if key in tree.config.raw else ""


def read_rule_lists(tree: YarnTree) -> list[WrittenList]:
    rule_lists, number, position = [], 1, 0
    for key in rules.keys_in_force(tree):
        rule_lists.append(rule_list := WrittenList(key, *_split_entries(tree, key, number), number, position))
        number += sum(len(item.parsed_rules) for item in rule_list.items)
        position += len(rule_list.items)
    return rule_lists


def _split_entries(tree: YarnTree, key: str, number: int) -> tuple[list[WrittenRule], SplitText | None]:
    if key == keys.JSON_FILE:
        text = rules.rules_file_text(tree)
        parsed_rules = [] if text is None else rules.parse_rules(key, text, number)
        return [WrittenRule("", at, [rule]) for at, rule in enumerate(parsed_rules, number)], None
    text = written_text(tree, key)
    whole = rules.parse_rules(key, tree.text(key), number) if tree.text(key) else []
    if split_text := split_mappings(text) if key in LEGACY_KEYS else split_json_rules(text):
        items = _parse_entries(tree, key, split_text.items, number)
        # An expression may reach across items, and Hadoop stops at the first ${variable} that it does not know.
        if [rule for item in items for rule in item.parsed_rules] == whole:
            return items, split_text
    return [WrittenRule(text, number, whole)], None


def _parse_entries(tree: YarnTree, key: str, texts: Sequence[str], number: int) -> list[WrittenRule]:
    items: list[WrittenRule] = []
    seen: set[str] = set()
    for text in texts:
        plain = _expanded(tree, text)
        if key in LEGACY_KEYS:
            fresh = [entry for entry in java.trimmed_list(plain) if entry not in seen]
            seen.update(fresh)
            plain = ",".join(fresh)
        else:
            plain = f'{{"rules": [{plain}]}}'
        items.append(WrittenRule(text, number, rules.parse_rules(key, plain, number)))
        number += len(items[-1].parsed_rules)
    return items


def _expanded(tree: YarnTree, text: str) -> str:
    try:
        return tree.config.expand(tree.composition.expand(text).text)
    except BadValue:
        return text


def why_locked(tree: YarnTree, key: str) -> str:
    """Returns why the rules in this key cannot be edited, or "" if they can."""
    if key == keys.JSON_FILE:
        return f"These rules are in the file {java.trim(tree.text(key))}, which is not edited here."
    if key in tree.config.site.final:
        return f"{keys.SITE_FILE} makes this key final, so it can be changed only there."
    if tree.config.from_site(key) and java.trim(written_text(tree, key)):
        return f"These rules are set in {keys.SITE_FILE}, which is not exported."
    return ""


def edit_to_store(tree: YarnTree, rule_list: WrittenList, texts: Sequence[str]) -> Edit:
    """Returns the edit that replaces the list's entries with `texts`."""
    at = keys.address_of(rule_list.key, tree.spec)
    is_legacy = rule_list.key in LEGACY_KEYS
    if texts or (rule_list.split_text and not is_legacy):
        return SetValue(at=at, value=rule_list.split_text.joined(texts) if rule_list.split_text else texts[0])
    # Unsetting the key would bring the rules of yarn-site.xml, or of the JSON file, into force.
    if not is_legacy:
        return SetValue(at=at, value='{"rules": []}')
    return SetValue(at=at, value=",") if rule_list.key in tree.config.site.set else UnsetValue(at=at)
