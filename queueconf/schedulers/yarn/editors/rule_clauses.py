"""Between the clauses of a form and the text of one rule, in either format."""

import json
from dataclasses import replace

from queueconf.core.protocols.editors.rules import Clauses, Then, Who
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.editors.rule_text import JsonObject, fields_in, from_json, masked, to_json
from queueconf.schedulers.yarn.resolve import rules
from queueconf.schedulers.yarn.resolve.rules import JSON_RULES, LEGACY_KEYS, MAPPINGS, Action, Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import APP_NAME_RULES
from queueconf.schedulers.yarn.values.types import BadValue

_PLACING = ("policy", "parentQueue", "customPlacement", "value")
_KNOWN = ("type", "matches", *_PLACING, "create", "fallbackResult")
_TARGETS = {Then.REQUESTED: "%specified", Then.DEFAULT: "%default"}
_POLICIES = {Then.REQUESTED: "specified", Then.DEFAULT: "defaultQueue", Then.REJECT: "reject"}


def clauses_in(key: str, text: str) -> Clauses | None:
    """None where an expression stands for more than a name or a queue."""
    if key in LEGACY_KEYS:
        fields = fields_in(text).items
        rule = rules.legacy_rule(0, key, ":".join("…" if ":" in each else each for each in fields))
        if isinstance(rule, str):
            return None
        return _clauses(replace(rule, matches=rule.matches and fields[-2], target=fields[-1]))
    if not masked(text).startswith("{"):
        return None
    try:
        values = JsonObject(text).values
        return _clauses(rules.json_rule(0, key, {name: from_json(values[name]) for name in _KNOWN if name in values}))
    except (ValueError, BadValue):
        return None


def has_other_members(key: str, text: str) -> bool:
    """For a text that has clauses."""
    return key == JSON_RULES and any(name not in _KNOWN for name in JsonObject(text).values)


def _clauses(rule: Rule) -> Clauses:
    who = Who.ANYONE if rule.matches is None else Who(rule.subject)
    if (rule.subject, rule.matches) == ("application", "%application"):
        who = Who.ANY_APPLICATION
    then = {Action.PLACE: Then.PLACE, Action.SET_DEFAULT: Then.SET_DEFAULT, Action.REJECT: Then.REJECT}[rule.action]
    if then is Then.PLACE and rule.target == "%specified":
        then = Then.REQUESTED
    if then is Then.PLACE and rule.target == "%default" and not rule.may_create:
        then = Then.DEFAULT
    name = (rule.matches or "") * who.has_name
    return Clauses(who, name, then, rule.target * then.has_queue, rule.may_create, rule.fallback)


def rule_of(clauses: Clauses) -> Rule:
    """Whom it is for and where it sends them, with expressions masked."""
    action = {Then.SET_DEFAULT: Action.SET_DEFAULT, Then.REJECT: Action.REJECT}.get(clauses.then, Action.PLACE)
    subject, name = _matcher(clauses, "")
    return Rule(0, "", subject, name or None, action, masked(_TARGETS.get(clauses.then, clauses.queue)))


def _matcher(clauses: Clauses, anyone: str) -> tuple[str, str]:
    unnamed = {Who.ANYONE: ("user", anyone), Who.ANY_APPLICATION: ("application", "%application")}
    return unnamed.get(clauses.who, (clauses.who.value, clauses.name))


def legacy_key(clauses: Clauses) -> str:
    return APP_NAME_RULES if clauses.who in (Who.APPLICATION, Who.ANY_APPLICATION) else MAPPINGS


def legacy_text(clauses: Clauses) -> str:
    subject, name = _matcher(clauses, "%user")
    fields = [name, _TARGETS.get(clauses.then, clauses.queue)]
    for text in fields:
        for mark, word in ((",", "comma"), (":", "colon"), ("\n", "line break")):
            if mark in masked(text):
                raise InputError(
                    f"A legacy rule cannot hold “{text}”, since YARN would split it at the {word}. "
                    "A rule takes one name and one queue."
                )
    return ":".join(fields if subject == "application" else [subject[0], *fields])


def json_text(clauses: Clauses, old_text: str = "{}") -> str:
    """Rewrites only the members whose meaning changes."""
    rule, old = JsonObject(old_text), clauses_in(JSON_RULES, old_text)
    wanted, before = _members(clauses), _members(old) if old else {}
    changed = {name for name in wanted if wanted[name] != before.get(name)}
    if changed & set(_PLACING):
        changed |= set(_PLACING)
    values = {name: None if text is None else to_json(text) for name, text in wanted.items() if name in changed}
    creates = rules.allows_creation(from_json(rule.values.get("create", "null")))
    if clauses.then in (Then.PLACE, Then.REQUESTED) and clauses.may_create != creates:
        values["create"] = json.dumps(clauses.may_create)
    fallback = clauses.fallback or "skip"
    if clauses.then not in (Then.SET_DEFAULT, Then.REJECT) and fallback != (old.fallback if old else "skip"):
        values["fallbackResult"] = to_json(fallback)
    return rule.changed(values)


def _members(clauses: Clauses) -> dict[str, str | None]:
    subject, name = _matcher(clauses, "*")
    return {"type": subject, "matches": name, **dict.fromkeys(_PLACING), **_placing(clauses)}


def _placing(clauses: Clauses) -> dict[str, str]:
    queue = clauses.queue
    if clauses.then in _POLICIES:
        return {"policy": _POLICIES[clauses.then]}
    if clauses.then is Then.SET_DEFAULT:
        return {"policy": "setDefaultQueue", "value": queue}
    for policy, ending in sorted(rules.UNDER_PARENT.items(), key=lambda pair: -len(pair[1])):
        if queue == ending:
            return {"policy": policy}
        if queue.endswith(f".{ending}"):
            return {"policy": policy, "parentQueue": queue.removesuffix(f".{ending}")}
    return {"policy": "custom", "customPlacement": queue}
