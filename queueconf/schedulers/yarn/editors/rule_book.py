"""Puts together all that the page shows of the rules."""

from collections.abc import Mapping, Sequence

from queueconf.core.protocols.editors.rules import (
    Entry,
    Note,
    Offer,
    Override,
    Rulebook,
    RuleList,
    Sentence,
    Then,
    Who,
    Words,
)
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.editors.rule_clauses import clauses_in, has_other_members
from queueconf.schedulers.yarn.editors.rule_notes import GENERAL, notes_by_number
from queueconf.schedulers.yarn.editors.rule_sentences import sentence
from queueconf.schedulers.yarn.editors.rule_sheets import FORMAT, Item, Sheet, read_sheets, why_locked, written
from queueconf.schedulers.yarn.editors.rule_text import json_rules_in, masked
from queueconf.schedulers.yarn.resolve import targets
from queueconf.schedulers.yarn.resolve.rules import JSON_FILE, JSON_RULES, LEGACY_KEYS, MAPPINGS, Action, Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import APP_NAME_RULES, RULE_CLASSES
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE

_TITLES = {MAPPINGS: "By user or group", APP_NAME_RULES: "By application name"}
_BY_USER = {Who.ANYONE: "For anyone", Who.USER: "If the user is", Who.GROUP: "If the user is in the group"}
_BY_APPLICATION = {Who.APPLICATION: "If the application is named", Who.ANY_APPLICATION: "For any application"}
_THEN = {
    Then.PLACE: "Place the job in",
    Then.REQUESTED: "Place it in the requested queue",
    Then.DEFAULT: "Place it in the default queue",
    Then.SET_DEFAULT: "Change the default queue to",
    Then.REJECT: "Reject the job",
}
_FALLBACKS = {"skip": "Try the next rule", "placeDefault": "Use the default queue", "reject": "Reject the job"}
_QUEUE_HELP = "A whole part of the path may be %user, %primary_group, %secondary_group or %application."
_OLD_QUEUE_HELP = (
    "The last part may be %user (for anyone or a group), %primary_group or %secondary_group (for anyone or a user), "
    "or %application (for any application). For anyone, %primary_group.%user and %secondary_group.%user work too."
)
_ORDER = "Rules are tried from the top, until one places or rejects the job."
_OLD_ORDER = (
    "In each list, only the first rule that matches counts, even if its queue cannot be used. "
    "A missing queue is created only under a parent with auto-create-child-queue."
)


def rulebook(tree: YarnTree) -> Rulebook:
    sheets, notes = read_sheets(tree), notes_by_number(tree)
    lists = [_list(tree, sheet, notes) for sheet in sheets if sheet.items]
    is_modern, is_legacy = tree.release.has_rule_engine, any(sheet.key in LEGACY_KEYS for sheet in sheets)
    if not is_modern and tree.get(RULE_CLASSES)[:1] == ("app-name",):
        lists.reverse()
    return Rulebook(
        format=("legacy" if is_legacy else "JSON") if lists else "",
        lists=lists,
        order=_ORDER if is_modern else _OLD_ORDER,
        undecided=_undecided(tree),
        override=_override(tree),
        notes=notes[GENERAL],
        offer=offer_for(tree, sheets),
        converts_to="JSON" * (is_modern and is_legacy and bool(lists)),
    )


def _list(tree: YarnTree, sheet: Sheet, notes: Mapping[int, Sequence[Note]]) -> RuleList:
    entries = [_entry(tree, sheet, at, item, notes) for at, item in enumerate(sheet.items, sheet.first_position)]
    locked = why_locked(tree, sheet.key)
    can_copy = locked and (JSON_RULES if sheet.key == JSON_FILE else sheet.key) not in tree.config.site.final
    inline = f"Bring them into {keys.MAIN_FILE}" if can_copy else ""
    return RuleList(_TITLES.get(sheet.key, ""), tree.config.origin(sheet.key).address, entries, locked, inline)


def _entry(tree: YarnTree, sheet: Sheet, position: int, item: Item, notes: Mapping[int, Sequence[Note]]) -> Entry:
    sentences = [
        Sentence(number, sentence(each, tree.release), notes.get(number, ()))
        if isinstance(each, Rule)
        else Sentence(number, [Words("YARN cannot read this.")], [Note(each, "error")])
        for number, each in enumerate(item.readings, item.first_number)
    ]
    clauses = clauses_in(sheet.key, item.text) if item.rule and sheet.pieces else None
    says_more = clauses is None or masked(item.text) != item.text or has_other_members(sheet.key, item.text)
    return Entry(position, item.text, sentences, clauses, says_more and bool(item.text))


def open_sheets(tree: YarnTree, sheets: Sequence[Sheet]) -> list[Sheet]:
    """Those that can take a new rule. A first rule is JSON, unless that would wake or replace anything."""
    is_unused = bool(sheets) and sheets[0].key in LEGACY_KEYS and not any(sheet.items for sheet in sheets)
    is_free = not any(tree.text(key) for key in (JSON_RULES, JSON_FILE)) and written(tree, FORMAT) in ("", "legacy")
    if tree.release.has_rule_engine and is_unused and is_free and not {FORMAT, JSON_RULES} & {*tree.config.site.final}:
        return [Sheet(JSON_RULES, [], json_rules_in(""))]
    return [sheet for sheet in sheets if sheet.pieces and not why_locked(tree, sheet.key)]


def offer_for(tree: YarnTree, sheets: Sequence[Sheet]) -> Offer | None:
    open_keys = {sheet.key for sheet in open_sheets(tree, sheets)}
    if not open_keys:
        return None
    is_json, is_modern = JSON_RULES in open_keys, tree.release.has_rule_engine
    who = _BY_USER if is_json or MAPPINGS in open_keys else {}
    who = who | (_BY_APPLICATION if is_json or APP_NAME_RULES in open_keys else {})
    then = _THEN if is_json else {each: _THEN[each] for each in (Then.PLACE, *[Then.REQUESTED] * is_modern)}
    for_all = (rule.number for rule in tree.rules.rules if _takes_every_job(rule))
    switches = is_json and sheets[0].key != JSON_RULES
    return Offer(
        who,
        then,
        _FALLBACKS if is_json else {},
        _QUEUE_HELP if is_modern else _OLD_QUEUE_HELP,
        next(for_all, tree.rules.next_number),
        "Saving also sets mapping-rule-format to json." * switches,
    )


def _takes_every_job(rule: Rule) -> bool:
    return rule.matches is None and rule.action is not Action.SET_DEFAULT and rule.target != "%specified"


def _undecided(tree: YarnTree) -> str:
    queue = tree.named(DEFAULT_QUEUE)
    if queue and queue.is_leaf:
        fate = f"goes to {queue.path}"
    else:
        fate = f"is rejected, since {f'{queue.path} is not a leaf' if queue else targets.missing(tree, DEFAULT_QUEUE)}"
    text = f"The job goes to the queue that it asked for. One that asked for none {fate}."
    if tree.release.has_rule_engine and tree.rules.rules:
        text += " In a rule, the default queue is root.default, unless an earlier rule has changed it."
    return text


def _override(tree: YarnTree) -> Override:
    key, is_on = key_for(OVERRIDE), bool(tree.get(OVERRIDE))
    text = "The rules still run, and may place the job elsewhere."
    if not is_on:
        text = f"No rule runs, and the job goes there. Asking for “{DEFAULT_QUEUE}” counts as asking for none."
        if not tree.release.has_rule_engine:
            text = f"The job goes there, unless it asked for “{DEFAULT_QUEUE}” or the leaf name that a rule gives."
    caution, old = "", written(tree, key)
    if key in tree.config.site.final:
        caution = why_locked(tree, key)
    elif masked(old) != old:
        caution = f"Switching replaces {java.trim(old)}."
    elif tree.config.from_site(key):
        caution = f"Switching overrides the value in {keys.SITE_FILE}."
    return Override(is_on, text, tree.config.origin(key).address, key in tree.config.site.final, caution)
