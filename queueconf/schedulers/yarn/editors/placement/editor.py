"""Implements the placement rules editor: adding, replacing, moving and removing rules.

A saved rule is read back, and refused if YARN would read it differently from what was meant.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from queueconf.core.edits import Edit, SetValue, apply_edits
from queueconf.core.protocols.editors.rules import Rulebook, RuleEdits
from queueconf.core.protocols.tree import Tree
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.placement import conversion, form_fields
from queueconf.schedulers.yarn.editors.placement.form_fields import Clauses, RuleSubject
from queueconf.schedulers.yarn.editors.placement.overview import describe_rules, editable_lists, rule_options
from queueconf.schedulers.yarn.editors.placement.sentences import describe_target
from queueconf.schedulers.yarn.editors.placement.written_rules import (
    FORMAT_KEY,
    WrittenList,
    edit_to_store,
    read_rule_lists,
    why_locked,
)
from queueconf.schedulers.yarn.resolve.rules import VARIABLES
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import OVERRIDE

MAX_SUGGESTIONS = 40


class YarnRules:
    """YARN's rules editor. The protocol documents each method."""

    def read(self, tree: Tree) -> Rulebook:
        with _as_yarn(tree).lock:
            return describe_rules(_as_yarn(tree))

    def suggest(self, tree: Tree, typed: str) -> Sequence[str]:
        with _as_yarn(tree).lock:
            found = (text for text in _possible_targets(_as_yarn(tree)) if typed.lower() in text.lower())
            return list(islice(found, MAX_SUGGESTIONS))

    def put(self, tree: Tree, position: int | None, rule: Clauses | str, number: int | None = None) -> RuleEdits:
        return _save_rule(_as_yarn(tree), position, rule, number)

    def move(self, tree: Tree, position: int, by: int) -> RuleEdits:
        rule_list, index = _find_editable_entry(_as_yarn(tree), read_rule_lists(_as_yarn(tree)), position)
        texts = rule_list.texts
        if index + by not in range(len(texts)):
            raise InputError("A rule cannot move past the end of its list.")
        texts.insert(index + by, texts.pop(index))
        return RuleEdits([edit_to_store(_as_yarn(tree), rule_list, texts)], position + by)

    def remove(self, tree: Tree, position: int) -> RuleEdits:
        rule_list, index = _find_editable_entry(_as_yarn(tree), read_rule_lists(_as_yarn(tree)), position)
        return RuleEdits(
            [edit_to_store(_as_yarn(tree), rule_list, rule_list.texts[:index] + rule_list.texts[index + 1 :])], position
        )

    def set_override(self, tree: Tree, is_on: bool) -> RuleEdits:
        key = keys.key_for(OVERRIDE)
        if key in _as_yarn(tree).config.site.final:
            raise InputError(why_locked(_as_yarn(tree), key))
        return RuleEdits([SetValue(at=keys.address_of(key, _as_yarn(tree).spec), value=str(is_on).lower())])

    def inline(self, tree: Tree) -> RuleEdits:
        return RuleEdits(conversion.inline_rules(_as_yarn(tree)))

    def convert(self, tree: Tree) -> RuleEdits:
        return RuleEdits(conversion.convert_to_json(_as_yarn(tree)))


def _as_yarn(tree: Tree) -> YarnTree:
    assert isinstance(tree, YarnTree)
    return tree


def _possible_targets(tree: YarnTree) -> Iterator[str]:
    for queue in (queue for queue in tree.walk() if not queue.dynamic):
        if queue.is_leaf:
            yield queue.path
        elif queue.creates_queues:
            endings = ["%user", "%primary_group", *(["%primary_group.%user"] if queue.has_v2 else [])]
            yield from (f"{queue.path}.{ending}" for ending in endings)


def _find_editable_entry(tree: YarnTree, rule_lists: Sequence[WrittenList], position: int) -> tuple[WrittenList, int]:
    """Returns the list that has the entry at `position`, and its index there. Raises InputError if it is locked."""
    for rule_list in rule_lists:
        if (index := position - rule_list.first_position) in range(len(rule_list.items)):
            if why := why_locked(tree, rule_list.key):
                raise InputError(why)
            return rule_list, index
    raise InputError("That rule is no longer there.")


def _save_rule(tree: YarnTree, position: int | None, rule: Clauses | str, number: int | None) -> RuleEdits:
    """Replaces the entry at `position`, or adds one. It becomes rule `number`, or as near as its list allows."""
    rule_lists = read_rule_lists(tree)
    source, index = (None, 0) if position is None else _find_editable_entry(tree, rule_lists, position)
    if isinstance(rule, Clauses):
        rule_list, text = _text_from_clauses(tree, rule_lists, rule, source, index)
    elif source and rule.strip():
        rule_list, text = source, (rule.strip() if source.split_text else rule)
    else:
        raise InputError("Type the rule, or remove it." if source else "That rule is no longer there.")

    edits: list[Edit] = []
    others, next_number = list(rule_list.items), rule_list.first_number
    if source is rule_list:
        del others[index]
    elif source:
        edits.append(edit_to_store(tree, source, source.texts[:index] + source.texts[index + 1 :]))
        if source.first_position < rule_list.first_position:
            next_number -= 1
    if source is not rule_list or number not in (None, rule_list.items[index].first_number):
        index = 0
        while index < len(others) and (number is None or next_number < number):
            next_number, index = next_number + len(others[index].parsed_rules), index + 1
    texts = [item.text for item in others]
    edits.append(edit_to_store(tree, rule_list, [*texts[:index], text, *texts[index:]]))
    if all(existing.key != rule_list.key for existing in rule_lists):
        edits.append(SetValue(at=keys.address_of(FORMAT_KEY, tree.spec), value="json"))
    return RuleEdits(edits, _verify_saved(tree, edits, rule_list, index, text, is_one=isinstance(rule, Clauses)))


def _text_from_clauses(
    tree: YarnTree, rule_lists: Sequence[WrittenList], clauses: Clauses, source: WrittenList | None, index: int
) -> tuple[WrittenList, str]:
    """Returns the list that the rule belongs in, and its text there."""
    options = rule_options(tree, rule_lists)
    choices = {field.name: field.choices for field in options.fields} if options else {}
    if not choices or clauses.who not in choices["who"] or clauses.then not in choices["then"]:
        raise InputError("Such a rule cannot be written here.")
    old_text = source.items[index].text if source else "{}"
    old = form_fields.parse_clauses(source.key, old_text) if source and source.split_text else None
    if source and old is None:
        raise InputError("This rule can be edited only as text.")
    clauses = replace(
        clauses,
        name=clauses.name if clauses.who.has_name else "",
        queue=clauses.queue if clauses.then.has_queue else "",
    )
    _check_clauses(tree, clauses, old or Clauses())
    by_key = {rule_list.key: rule_list for rule_list in editable_lists(tree, rule_lists)}
    if keys.JSON_RULES in by_key:
        return by_key[keys.JSON_RULES], form_fields.json_text(clauses, old_text)
    key = (
        keys.APP_NAME_RULES if clauses.who in (RuleSubject.APPLICATION, RuleSubject.ANY_APPLICATION) else keys.MAPPINGS
    )
    is_same = old is not None and replace(clauses, may_create=True, fallback=old.fallback) == old
    return by_key[key], old_text if is_same else form_fields.legacy_text(clauses)


def _check_clauses(tree: YarnTree, clauses: Clauses, old: Clauses) -> None:
    """Raises InputError for a mistake in the form, unless the old rule had the same mistake."""
    if clauses.who.has_name and not clauses.name.strip():
        raise InputError(f"Give the name of the {clauses.who}.")
    if clauses.then.has_queue and not clauses.queue.strip():
        raise InputError("Give the queue.")
    is_wild = clauses.name == "*" or (clauses.who, clauses.name) == (RuleSubject.USER, "%user")
    if is_wild and (clauses.who, clauses.name) != (old.who, old.name):
        raise InputError("A name is matched exactly, with no wildcards. To match every job, choose “For anyone”.")
    if (clauses.who, clauses.then, clauses.queue) != (old.who, old.then, old.queue):
        names = [
            phrase.text
            for phrase in describe_target(form_fields.rule_from_clauses(clauses), tree.release)
            if phrase.kind == "name"
        ]
        if stray := next((variable for variable in VARIABLES if any(variable in name for name in names)), None):
            raise InputError(f"Hadoop {tree.spec.version} would not fill in {stray} there, but take it as a name.")


def _verify_saved(
    tree: YarnTree, edits: Sequence[Edit], rule_list: WrittenList, index: int, text: str, *, is_one: bool
) -> int:
    """Checks that YARN reads the new text as intended, and returns its position. `is_one` demands exactly one rule."""
    if error := tree.composition.expand(text).recipe.error:
        raise InputError(error)
    after = next(
        saved for saved in read_rule_lists(YarnTree(apply_edits(tree.spec, edits))) if saved.key == rule_list.key
    )
    kept = set(rule_list.texts) - {text}
    fresh = [item for item in after.items if item.text not in kept]
    if problem := next((rule for item in fresh for rule in item.parsed_rules if isinstance(rule, str)), None):
        raise InputError(problem)
    is_repeat = after.texts.count(text) > max(1, rule_list.texts.count(text))
    if is_one and after.split_text and is_repeat and rule_list.key != keys.JSON_RULES:
        raise InputError("The list has this rule already.")
    if is_one and (after.split_text is None or len(after.items[index].parsed_rules) != 1):
        raise InputError("With its expressions and variables worked out, this would not be one rule of its own.")
    return after.first_position + max(0, min(index, len(after.items) - 1))
