"""Lines up the rules as written with the rules that YARN reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.core.edits import Edit, SetValue, UnsetValue
from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.editors.placement.splitting import SplitText, split_json_rules, split_mappings
from queueconf.schedulers.yarn.resolve import rules
from queueconf.schedulers.yarn.resolve.rules import JSON_FILE, LEGACY_KEYS, Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.types import BadValue

FORMAT_KEY = keys.PREFIX + "mapping-rule-format"


class WrittenRule(NamedTuple):
    text: str
    first_number: int
    # Each rule that the text comes to, or why YARN cannot read it.
    readings: Sequence[Rule | str]

    @property
    def rule(self) -> Rule | None:
        """If it is exactly one."""
        return self.readings[0] if len(self.readings) == 1 and isinstance(self.readings[0], Rule) else None


@dataclass(frozen=True)
class WrittenList:
    """The rules of one key."""

    key: str
    items: Sequence[WrittenRule]
    # None where the text cannot be taken apart. It is then one item.
    pieces: SplitText | None
    first_number: int = 1
    first_position: int = 0

    @property
    def texts(self) -> list[str]:
        return [item.text for item in self.items]


def written_text(tree: YarnTree, key: str) -> str:
    """The text in force, with its expressions."""
    return (tree.spec.text_at(tree.config.origin(key).address) or "") if key in tree.config.raw else ""


def own_address(tree: YarnTree, key: str) -> Address:
    return keys.address_of(key, tree.spec)


def read_rule_lists(tree: YarnTree) -> list[WrittenList]:
    sheets, number, position = [], 1, 0
    for key in rules.keys_in_force(tree):
        sheets.append(sheet := WrittenList(key, *_take_apart(tree, key, number), number, position))
        number += sum(len(item.readings) for item in sheet.items)
        position += len(sheet.items)
    return sheets


def _take_apart(tree: YarnTree, key: str, number: int) -> tuple[list[WrittenRule], SplitText | None]:
    if key == JSON_FILE:
        text = rules.rules_file_text(tree)
        readings = [] if text is None else rules.parse_rules(key, text, number)
        return [WrittenRule("", at, [each]) for at, each in enumerate(readings, number)], None
    text = written_text(tree, key)
    whole = rules.parse_rules(key, tree.text(key), number) if tree.text(key) else []
    if pieces := split_mappings(text) if key in LEGACY_KEYS else split_json_rules(text):
        items = _items(tree, key, pieces.items, number)
        # An expression may reach across items, and Hadoop stops at the first ${variable} that it does not know.
        if [each for item in items for each in item.readings] == whole:
            return items, pieces
    return [WrittenRule(text, number, whole)], None


def _items(tree: YarnTree, key: str, texts: Sequence[str], number: int) -> list[WrittenRule]:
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
        number += len(items[-1].readings)
    return items


def _expanded(tree: YarnTree, text: str) -> str:
    try:
        return tree.config.expand(tree.composition.expand(text).text)
    except BadValue:
        return text


def why_locked(tree: YarnTree, key: str) -> str:
    if key == JSON_FILE:
        return f"These rules are in the file {java.trim(tree.text(key))}, which is not edited here."
    if key in tree.config.site.final:
        return f"{keys.SITE_FILE} makes this key final, so it can be changed only there."
    if tree.config.from_site(key) and java.trim(written_text(tree, key)):
        return f"These rules are set in {keys.SITE_FILE}, which is not exported."
    return ""


def edit_to_store(tree: YarnTree, sheet: WrittenList, texts: Sequence[str]) -> Edit:
    at = own_address(tree, sheet.key)
    is_legacy = sheet.key in LEGACY_KEYS
    if texts or (sheet.pieces and not is_legacy):
        return SetValue(at=at, value=sheet.pieces.joined(texts) if sheet.pieces else texts[0])
    # Without a value, the site's rules or the file's would come into force.
    if not is_legacy:
        return SetValue(at=at, value='{"rules": []}')
    return SetValue(at=at, value=",") if sheet.key in tree.config.site.set else UnsetValue(at=at)
