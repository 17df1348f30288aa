"""Adds a rule or replaces one, and refuses what YARN would read otherwise than it was meant."""

from collections.abc import Sequence
from dataclasses import replace

from queueconf.core.edits import Edit, SetValue, apply_edits
from queueconf.core.protocols.editors.rules import RuleEdits
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.editors.placement import form_fields
from queueconf.schedulers.yarn.editors.placement.form_fields import Clauses, RuleSubject
from queueconf.schedulers.yarn.editors.placement.overview import editable_lists, rule_options
from queueconf.schedulers.yarn.editors.placement.sentences import describe_target
from queueconf.schedulers.yarn.editors.placement.written_rules import (
    FORMAT_KEY,
    WrittenList,
    edit_to_store,
    own_address,
    read_rule_lists,
    why_locked,
)
from queueconf.schedulers.yarn.resolve.rules import JSON_RULES, VARIABLES
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def find_editable_entry(tree: YarnTree, sheets: Sequence[WrittenList], position: int) -> tuple[WrittenList, int]:
    """The sheet that has this entry, and the entry's index there."""
    for sheet in sheets:
        if (index := position - sheet.first_position) in range(len(sheet.items)):
            if why := why_locked(tree, sheet.key):
                raise InputError(why)
            return sheet, index
    raise InputError("That rule is no longer there.")


def save_rule(tree: YarnTree, position: int | None, rule: Clauses | str, number: int | None) -> RuleEdits:
    sheets = read_rule_lists(tree)
    source, index = (None, 0) if position is None else find_editable_entry(tree, sheets, position)
    if isinstance(rule, Clauses):
        sheet, text = _written(tree, sheets, rule, source, index)
    elif source and rule.strip():
        sheet, text = source, rule.strip() if source.pieces else rule
    else:
        raise InputError("Type the rule, or remove it." if source else "That rule is no longer there.")

    edits: list[Edit] = []
    others, counted = list(sheet.items), sheet.first_number
    if source is sheet:
        del others[index]
    elif source:
        edits.append(edit_to_store(tree, source, source.texts[:index] + source.texts[index + 1 :]))
        counted -= source.first_position < sheet.first_position
    if source is not sheet or number not in (None, sheet.items[index].first_number):
        index = 0
        while index < len(others) and (number is None or counted < number):
            counted, index = counted + len(others[index].readings), index + 1
    texts = [item.text for item in others]
    edits.append(edit_to_store(tree, sheet, [*texts[:index], text, *texts[index:]]))
    if all(each.key != sheet.key for each in sheets):
        edits.append(SetValue(at=own_address(tree, FORMAT_KEY), value="json"))
    return RuleEdits(edits, _read_back(tree, edits, sheet, index, text, is_one=isinstance(rule, Clauses)))


def _written(
    tree: YarnTree, sheets: Sequence[WrittenList], clauses: Clauses, source: WrittenList | None, index: int
) -> tuple[WrittenList, str]:
    options = rule_options(tree, sheets)
    choices = {field.name: field.choices for field in options.fields} if options else {}
    if not choices or clauses.who not in choices["who"] or clauses.then not in choices["then"]:
        raise InputError("Such a rule cannot be written here.")
    old_text = source.items[index].text if source else "{}"
    old = form_fields.parse_clauses(source.key, old_text) if source and source.pieces else None
    if source and old is None:
        raise InputError("This rule can be edited only as text.")
    clauses = replace(clauses, name=clauses.name * clauses.who.has_name, queue=clauses.queue * clauses.then.has_queue)
    _vet(tree, clauses, old or Clauses())
    by_key = {sheet.key: sheet for sheet in editable_lists(tree, sheets)}
    if JSON_RULES in by_key:
        return by_key[JSON_RULES], form_fields.json_text(clauses, old_text)
    is_same = old is not None and replace(clauses, may_create=True, fallback=old.fallback) == old
    return by_key[form_fields.legacy_key(clauses)], old_text if is_same else form_fields.legacy_text(clauses)


def _vet(tree: YarnTree, clauses: Clauses, old: Clauses) -> None:
    """What stood there already may stay."""
    if clauses.who.has_name and not clauses.name.strip():
        raise InputError(f"Give the name of the {clauses.who}.")
    if clauses.then.has_queue and not clauses.queue.strip():
        raise InputError("Give the queue.")
    is_wild = clauses.name == "*" or (clauses.who, clauses.name) == (RuleSubject.USER, "%user")
    if is_wild and (clauses.who, clauses.name) != (old.who, old.name):
        raise InputError("A name is matched exactly, with no wildcards. To match every job, choose “For anyone”.")
    if (clauses.who, clauses.then, clauses.queue) != (old.who, old.then, old.queue):
        names = [
            each.text
            for each in describe_target(form_fields.rule_from_clauses(clauses), tree.release)
            if each.kind == "name"
        ]
        if stray := next((each for each in VARIABLES if any(each in name for name in names)), None):
            raise InputError(f"Hadoop {tree.spec.version} would not fill in {stray} there, but take it as a name.")


def _read_back(
    tree: YarnTree, edits: Sequence[Edit], sheet: WrittenList, index: int, text: str, *, is_one: bool
) -> int:
    """Gives the position of the new text."""
    if error := tree.composition.expand(text).recipe.error:
        raise InputError(error)
    after = next(each for each in read_rule_lists(YarnTree(apply_edits(tree.spec, edits))) if each.key == sheet.key)
    kept = set(sheet.texts) - {text}
    fresh = [item for item in after.items if item.text not in kept]
    if problem := next((each for item in fresh for each in item.readings if isinstance(each, str)), None):
        raise InputError(problem)
    if (
        is_one
        and after.pieces
        and after.texts.count(text) > max(1, sheet.texts.count(text))
        and sheet.key != JSON_RULES
    ):
        raise InputError("The list has this rule already.")
    if is_one and (after.pieces is None or len(after.items[index].readings) != 1):
        raise InputError("With its expressions and variables worked out, this would not be one rule of its own.")
    return after.first_position + max(0, min(index, len(after.items) - 1))
