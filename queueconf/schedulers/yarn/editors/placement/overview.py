"""Puts together all that the page shows of the rules."""

from collections.abc import Mapping, Sequence

from queueconf.core.protocols.editors.rules import (
    Override,
    Phrase,
    Rulebook,
    RuleEntry,
    RuleField,
    RuleList,
    RuleNote,
    RuleOptions,
    RuleSentence,
)
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.editors.placement.form_fields import (
    Clauses,
    RuleAction,
    RuleSubject,
    has_other_members,
    parse_clauses,
)
from queueconf.schedulers.yarn.editors.placement.problems import GENERAL, notes_by_number
from queueconf.schedulers.yarn.editors.placement.sentences import describe_rule
from queueconf.schedulers.yarn.editors.placement.splitting import mask_expressions, split_json_rules
from queueconf.schedulers.yarn.editors.placement.written_rules import (
    FORMAT_KEY,
    WrittenList,
    WrittenRule,
    read_rule_lists,
    why_locked,
    written_text,
)
from queueconf.schedulers.yarn.resolve import targets
from queueconf.schedulers.yarn.resolve.rules import JSON_FILE, JSON_RULES, LEGACY_KEYS, MAPPINGS, PlacementAction, Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import APP_NAME_RULES, RULE_CLASSES
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE

_TITLES = {MAPPINGS: "By user or group", APP_NAME_RULES: "By application name"}
_BY_USER = {
    RuleSubject.ANYONE: "For anyone",
    RuleSubject.USER: "If the user is",
    RuleSubject.GROUP: "If the user is in the group",
}
_BY_APPLICATION = {
    RuleSubject.APPLICATION: "If the application is named",
    RuleSubject.ANY_APPLICATION: "For any application",
}
_THEN = {
    RuleAction.PLACE: "Place the job in",
    RuleAction.REQUESTED: "Place it in the requested queue",
    RuleAction.DEFAULT: "Place it in the default queue",
    RuleAction.SET_DEFAULT: "Change the default queue to",
    RuleAction.REJECT: "Reject the job",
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


def describe_rules(tree: YarnTree) -> Rulebook:
    sheets, notes = read_rule_lists(tree), notes_by_number(tree)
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
        options=rule_options(tree, sheets),
        converts_to="JSON" * (is_modern and is_legacy and bool(lists)),
    )


def _list(tree: YarnTree, sheet: WrittenList, notes: Mapping[int, Sequence[RuleNote]]) -> RuleList:
    entries = [_entry(tree, sheet, at, item, notes) for at, item in enumerate(sheet.items, sheet.first_position)]
    locked = why_locked(tree, sheet.key)
    can_copy = locked and (JSON_RULES if sheet.key == JSON_FILE else sheet.key) not in tree.config.site.final
    inline = f"Bring them into {keys.MAIN_FILE}" if can_copy else ""
    return RuleList(_TITLES.get(sheet.key, ""), tree.config.origin(sheet.key).address, entries, locked, inline)


def _entry(
    tree: YarnTree, sheet: WrittenList, position: int, item: WrittenRule, notes: Mapping[int, Sequence[RuleNote]]
) -> RuleEntry:
    sentences = [
        RuleSentence(number, describe_rule(each, tree.release), notes.get(number, ()))
        if isinstance(each, Rule)
        else RuleSentence(number, [Phrase("YARN cannot read this.")], [RuleNote(each, "error")])
        for number, each in enumerate(item.readings, item.first_number)
    ]
    clauses = parse_clauses(sheet.key, item.text) if item.rule and sheet.pieces else None
    says_more = clauses is None or mask_expressions(item.text) != item.text or has_other_members(sheet.key, item.text)
    subject = (clauses.who, clauses.name) if clauses else ()
    return RuleEntry(position, item.text, sentences, clauses, says_more and bool(item.text), subject)


def editable_lists(tree: YarnTree, sheets: Sequence[WrittenList]) -> list[WrittenList]:
    """Those that can take a new rule. A first rule is JSON, unless that would wake or replace anything."""
    is_unused = bool(sheets) and sheets[0].key in LEGACY_KEYS and not any(sheet.items for sheet in sheets)
    is_free = not any(tree.text(key) for key in (JSON_RULES, JSON_FILE)) and written_text(tree, FORMAT_KEY) in (
        "",
        "legacy",
    )
    if (
        tree.release.has_rule_engine
        and is_unused
        and is_free
        and not {FORMAT_KEY, JSON_RULES} & {*tree.config.site.final}
    ):
        return [WrittenList(JSON_RULES, [], split_json_rules(""))]
    return [sheet for sheet in sheets if sheet.pieces and not why_locked(tree, sheet.key)]


def rule_options(tree: YarnTree, sheets: Sequence[WrittenList]) -> RuleOptions | None:
    open_keys = {sheet.key for sheet in editable_lists(tree, sheets)}
    if not open_keys:
        return None
    is_json, is_modern = JSON_RULES in open_keys, tree.release.has_rule_engine
    who = _BY_USER if is_json or MAPPINGS in open_keys else {}
    who = who | (_BY_APPLICATION if is_json or APP_NAME_RULES in open_keys else {})
    then = _THEN if is_json else {each: _THEN[each] for each in (RuleAction.PLACE, *[RuleAction.REQUESTED] * is_modern)}
    for_all = (rule.number for rule in tree.rules.rules if _takes_every_job(rule))
    switches = is_json and sheets[0].key != JSON_RULES
    fields = [
        RuleField("who", "Whose jobs", "choice", who, required=True),
        RuleField("name", "Name"),
        RuleField("then", "What happens", "choice", then, required=True, starts_line=True),
        RuleField("queue", "Queue", "queue", help=_QUEUE_HELP if is_modern else _OLD_QUEUE_HELP),
    ]
    if is_json:
        fields += [
            RuleField("fallback", "If the queue cannot be used", "choice", _FALLBACKS, starts_line=True),
            RuleField("may_create", "Create the queue if needed", "checkbox"),
        ]
    return RuleOptions(
        fields,
        Clauses(RuleSubject.USER if RuleSubject.USER in who else RuleSubject.APPLICATION),
        next(for_all, tree.rules.next_number),
        "Saving also sets mapping-rule-format to json." * switches,
    )


def _takes_every_job(rule: Rule) -> bool:
    return rule.matches is None and rule.action is not PlacementAction.SET_DEFAULT and rule.target != "%specified"


def _undecided(tree: YarnTree) -> str:
    queue = tree.named(DEFAULT_QUEUE)
    if queue and queue.is_leaf:
        fate = f"goes to {queue.path}"
    else:
        fate = f"is rejected, since {f'{queue.path} is not a leaf' if queue else targets.why_not_found(tree, DEFAULT_QUEUE)}"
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
    caution, old = "", written_text(tree, key)
    if key in tree.config.site.final:
        caution = why_locked(tree, key)
    elif mask_expressions(old) != old:
        caution = f"Switching replaces {java.trim(old)}."
    elif tree.config.from_site(key):
        caution = f"Switching overrides the value in {keys.SITE_FILE}."
    return Override(is_on, text, tree.config.origin(key).address, key in tree.config.site.final, caution)
