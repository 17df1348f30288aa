"""Editing the placement rules."""

from collections.abc import Iterator, Sequence
from itertools import islice

from queueconf.core.edits import SetValue
from queueconf.core.protocols.editors.rules import Rulebook, RuleEdits
from queueconf.core.protocols.tree import Tree
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.editors.placement import conversion, saving
from queueconf.schedulers.yarn.editors.placement.form_fields import Clauses
from queueconf.schedulers.yarn.editors.placement.overview import describe_rules
from queueconf.schedulers.yarn.editors.placement.written_rules import (
    edit_to_store,
    own_address,
    read_rule_lists,
    why_locked,
)
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import OVERRIDE

MOST_SUGGESTIONS = 40


class YarnRules:
    def read(self, tree: Tree) -> Rulebook:
        with _own(tree).lock:
            return describe_rules(_own(tree))

    def suggest(self, tree: Tree, typed: str) -> Sequence[str]:
        with _own(tree).lock:
            found = (text for text in _targets(_own(tree)) if typed.lower() in text.lower())
            return list(islice(found, MOST_SUGGESTIONS))

    def put(self, tree: Tree, position: int | None, rule: Clauses | str, number: int | None = None) -> RuleEdits:
        return saving.save_rule(_own(tree), position, rule, number)

    def move(self, tree: Tree, position: int, by: int) -> RuleEdits:
        sheet, index = saving.find_editable_entry(_own(tree), read_rule_lists(_own(tree)), position)
        texts = sheet.texts
        if index + by not in range(len(texts)):
            raise InputError("A rule cannot move past the end of its list.")
        texts.insert(index + by, texts.pop(index))
        return RuleEdits([edit_to_store(_own(tree), sheet, texts)], position + by)

    def remove(self, tree: Tree, position: int) -> RuleEdits:
        sheet, index = saving.find_editable_entry(_own(tree), read_rule_lists(_own(tree)), position)
        return RuleEdits([edit_to_store(_own(tree), sheet, sheet.texts[:index] + sheet.texts[index + 1 :])], position)

    def set_override(self, tree: Tree, is_on: bool) -> RuleEdits:
        key = key_for(OVERRIDE)
        if key in _own(tree).config.site.final:
            raise InputError(why_locked(_own(tree), key))
        return RuleEdits([SetValue(at=own_address(_own(tree), key), value=str(is_on).lower())])

    def inline(self, tree: Tree) -> RuleEdits:
        return RuleEdits(conversion.inline_rules(_own(tree)))

    def convert(self, tree: Tree) -> RuleEdits:
        return RuleEdits(conversion.convert_to_json(_own(tree)))


def _own(tree: Tree) -> YarnTree:
    assert isinstance(tree, YarnTree)
    return tree


def _targets(tree: YarnTree) -> Iterator[str]:
    for queue in (each for each in tree.walk() if not each.dynamic):
        if queue.is_leaf:
            yield queue.path
        elif queue.creates_queues:
            endings = ["%user", "%primary_group", *["%primary_group.%user"] * queue.has_v2]
            yield from (f"{queue.path}.{ending}" for ending in endings)
