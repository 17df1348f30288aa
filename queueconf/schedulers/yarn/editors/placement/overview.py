"""Collects what the placement rules page shows: the rules in words, their problems, and the form's choices."""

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
from queueconf.schedulers.yarn.editors.placement.splitting import NO_JSON_RULES, mask_expressions
from queueconf.schedulers.yarn.editors.placement.written_rules import (
    FORMAT_KEY,
    WrittenList,
    WrittenRule,
    read_rule_lists,
    why_locked,
    written_text,
)
from queueconf.schedulers.yarn.resolve import targets
from queueconf.schedulers.yarn.resolve.rules import LEGACY_KEYS, PlacementAction, Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE

_TITLES = {keys.MAPPINGS: "By user or group", keys.APP_NAME_RULES: "By application name"}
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
    rule_lists, notes = read_rule_lists(tree), notes_by_number(tree)
    described = [_describe_list(tree, rule_list, notes) for rule_list in rule_lists if rule_list.items]
    is_modern, is_legacy = tree.release.has_rule_engine, any(rule_list.key in LEGACY_KEYS for rule_list in rule_lists)
    format_name = "legacy" if is_legacy else "JSON"
    if not is_modern and tree.get(keys.RULE_CLASSES)[:1] == ("app-name",):
        described.reverse()
    return Rulebook(
        format=format_name if described else "",
        lists=described,
        order=_ORDER if is_modern else _OLD_ORDER,
        undecided=_describe_unmatched(tree),
        override=_describe_override(tree),
        notes=notes[GENERAL],
        options=rule_options(tree, rule_lists),
        converts_to="JSON" if is_modern and is_legacy and described else "",
    )


def _describe_list(tree: YarnTree, rule_list: WrittenList, notes: Mapping[int, Sequence[RuleNote]]) -> RuleList:
    entries = [
        _describe_entry(tree, rule_list, position, item, notes)
        for position, item in enumerate(rule_list.items, rule_list.first_position)
    ]
    locked = why_locked(tree, rule_list.key)
    can_copy = (
        locked and (keys.JSON_RULES if rule_list.key == keys.JSON_FILE else rule_list.key) not in tree.config.site.final
    )
    inline = f"Bring them into {keys.MAIN_FILE}" if can_copy else ""
    return RuleList(_TITLES.get(rule_list.key, ""), tree.config.origin(rule_list.key).address, entries, locked, inline)


def _describe_entry(
    tree: YarnTree, rule_list: WrittenList, position: int, item: WrittenRule, notes: Mapping[int, Sequence[RuleNote]]
) -> RuleEntry:
    sentences = [
        RuleSentence(number, describe_rule(parsed, tree.release), notes.get(number, ()))
        if isinstance(parsed, Rule)
        else RuleSentence(number, [Phrase("YARN cannot read this.")], [RuleNote(parsed, "error")])
        for number, parsed in enumerate(item.parsed_rules, item.first_number)
    ]
    clauses = parse_clauses(rule_list.key, item.text) if item.rule and rule_list.split_text else None
    says_more = (
        clauses is None or mask_expressions(item.text) != item.text or has_other_members(rule_list.key, item.text)
    )
    subject = (clauses.who, clauses.name) if clauses else ()
    return RuleEntry(position, item.text, sentences, clauses, says_more and bool(item.text), subject)


def editable_lists(tree: YarnTree, rule_lists: Sequence[WrittenList]) -> list[WrittenList]:
    """Returns the lists that can take a new rule.

    The first rule of all is written as JSON, unless switching the format would activate or replace other rules.
    """
    is_legacy = bool(rule_lists) and rule_lists[0].key in LEGACY_KEYS
    has_rules = (
        any(rule_list.items for rule_list in rule_lists) or tree.text(keys.JSON_RULES) or tree.text(keys.JSON_FILE)
    )
    is_final = not {FORMAT_KEY, keys.JSON_RULES}.isdisjoint(tree.config.site.final)
    may_switch = written_text(tree, FORMAT_KEY) in ("", "legacy") and not is_final
    if tree.release.has_rule_engine and is_legacy and may_switch and not has_rules:
        return [WrittenList(keys.JSON_RULES, [], NO_JSON_RULES)]
    return [rule_list for rule_list in rule_lists if rule_list.split_text and not why_locked(tree, rule_list.key)]


def rule_options(tree: YarnTree, rule_lists: Sequence[WrittenList]) -> RuleOptions | None:
    """Returns the choices that the rule form offers, or None if no rule can be added."""
    open_keys = {rule_list.key for rule_list in editable_lists(tree, rule_lists)}
    if not open_keys:
        return None
    is_json, is_modern = keys.JSON_RULES in open_keys, tree.release.has_rule_engine
    who = _BY_USER if is_json or keys.MAPPINGS in open_keys else {}
    who = who | (_BY_APPLICATION if is_json or keys.APP_NAME_RULES in open_keys else {})
    legacy_actions = (RuleAction.PLACE, RuleAction.REQUESTED) if is_modern else (RuleAction.PLACE,)
    then = _THEN if is_json else {action: _THEN[action] for action in legacy_actions}
    for_all = (rule.number for rule in tree.rules.rules if _takes_every_job(rule))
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
        "Saving also sets mapping-rule-format to json." if is_json and rule_lists[0].key != keys.JSON_RULES else "",
    )


def _takes_every_job(rule: Rule) -> bool:
    return rule.matches is None and rule.action is not PlacementAction.SET_DEFAULT and rule.target != "%specified"


def _describe_unmatched(tree: YarnTree) -> str:
    """Says what happens to a job that no rule places or rejects."""
    queue = tree.named(DEFAULT_QUEUE)
    if queue is None:
        outcome = f"is rejected, since {targets.why_not_found(tree, DEFAULT_QUEUE)}"
    else:
        outcome = f"goes to {queue.path}" if queue.is_leaf else f"is rejected, since {queue.path} is not a leaf"
    text = f"The job goes to the queue that it asked for. One that asked for none {outcome}."
    if tree.release.has_rule_engine and tree.rules.rules:
        text += " In a rule, the default queue is root.default, unless an earlier rule has changed it."
    return text


def _describe_override(tree: YarnTree) -> Override:
    key, is_on = keys.key_for(OVERRIDE), bool(tree.get(OVERRIDE))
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
