"""Converts between the fields of the rule form (its clauses) and the text of one rule, in either format."""

import json
from dataclasses import dataclass, replace
from enum import StrEnum

from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.placement.splitting import (
    JsonObject,
    from_json,
    mask_expressions,
    split_fields,
    to_json,
)
from queueconf.schedulers.yarn.resolve import rules
from queueconf.schedulers.yarn.resolve.rules import LEGACY_KEYS, PlacementAction, Rule
from queueconf.schedulers.yarn.values.types import BadValue


class RuleSubject(StrEnum):
    """Whose jobs a rule matches."""

    ANYONE = "anyone"
    USER = "user"
    GROUP = "group"
    APPLICATION = "application"
    ANY_APPLICATION = "any-application"

    @property
    def has_name(self) -> bool:
        return self not in (RuleSubject.ANYONE, RuleSubject.ANY_APPLICATION)


class RuleAction(StrEnum):
    """What a rule does with a job, as the form offers it. Each PlacementAction has a member of the same name here."""

    PLACE = "place"
    REQUESTED = "requested"
    DEFAULT = "default"
    SET_DEFAULT = "set-default"
    REJECT = "reject"

    @property
    def has_queue(self) -> bool:
        return self in (RuleAction.PLACE, RuleAction.SET_DEFAULT)


@dataclass(frozen=True)
class Clauses:
    """One rule as the form holds it. The texts are as written, with their expressions."""

    who: RuleSubject = RuleSubject.USER
    name: str = ""
    then: RuleAction = RuleAction.PLACE
    queue: str = ""
    may_create: bool = True
    # A JSON rule's fallbackResult, or "" for the format's default.
    fallback: str = ""


_POLICY_MEMBERS = ("policy", "parentQueue", "customPlacement", "value")
_KNOWN_MEMBERS = ("type", "matches", *_POLICY_MEMBERS, "create", "fallbackResult")
_TARGETS = {RuleAction.REQUESTED: "%specified", RuleAction.DEFAULT: "%default"}
_POLICIES = {RuleAction.REQUESTED: "specified", RuleAction.DEFAULT: "defaultQueue", RuleAction.REJECT: "reject"}


def parse_clauses(key: str, text: str) -> Clauses | None:
    """Returns None if the rule is unreadable, or an expression in it stands for more than a name or a queue."""
    if key in LEGACY_KEYS:
        fields = split_fields(text)
        rule = rules.parse_legacy_rule(0, key, ":".join("…" if ":" in field else field for field in fields))
        if isinstance(rule, str):
            return None
        return _clauses_from_rule(replace(rule, matches=rule.matches and fields[-2], target=fields[-1]))
    if not mask_expressions(text).startswith("{"):
        return None
    try:
        values = JsonObject(text).values
        return _clauses_from_rule(
            rules.parse_json_rule(0, key, {name: from_json(values[name]) for name in _KNOWN_MEMBERS if name in values})
        )
    except (ValueError, BadValue):
        return None


def has_other_members(key: str, text: str) -> bool:
    """Whether a JSON rule has members that the form does not show. The text must parse into clauses."""
    return key == keys.JSON_RULES and any(name not in _KNOWN_MEMBERS for name in JsonObject(text).values)


def _clauses_from_rule(rule: Rule) -> Clauses:
    who = RuleSubject.ANYONE if rule.matches is None else RuleSubject(rule.subject)
    if (rule.subject, rule.matches) == ("application", "%application"):
        who = RuleSubject.ANY_APPLICATION
    then = RuleAction[rule.action.name]
    if then is RuleAction.PLACE and rule.target == "%specified":
        then = RuleAction.REQUESTED
    if then is RuleAction.PLACE and rule.target == "%default" and not rule.may_create:
        then = RuleAction.DEFAULT
    name = rule.matches if rule.matches and who.has_name else ""
    return Clauses(who, name, then, rule.target if then.has_queue else "", rule.may_create, rule.fallback)


def rule_from_clauses(clauses: Clauses) -> Rule:
    """Builds a rule with only its matcher and target. Expressions in the target are masked."""
    action = PlacementAction.PLACE if clauses.then in _TARGETS else PlacementAction[clauses.then.name]
    subject, name = _matcher(clauses, "")
    return Rule(0, "", subject, name or None, action, mask_expressions(_TARGETS.get(clauses.then, clauses.queue)))


def _matcher(clauses: Clauses, anyone: str) -> tuple[str, str]:
    """Returns the rule's type and the name that it matches. `anyone` is how the format spells "any user"."""
    unnamed = {RuleSubject.ANYONE: ("user", anyone), RuleSubject.ANY_APPLICATION: ("application", "%application")}
    return unnamed.get(clauses.who, (clauses.who.value, clauses.name))


def legacy_text(clauses: Clauses) -> str:
    subject, name = _matcher(clauses, "%user")
    fields = [name, _TARGETS.get(clauses.then, clauses.queue)]
    for text in fields:
        for mark, word in ((",", "comma"), (":", "colon"), ("\n", "line break")):
            if mark in mask_expressions(text):
                raise InputError(
                    f"A legacy rule cannot hold “{text}”, since YARN would split it at the {word}. "
                    "A rule takes one name and one queue."
                )
    return ":".join(fields if subject == "application" else [subject[0], *fields])


def json_text(clauses: Clauses, old_text: str = "{}") -> str:
    """Returns the JSON of a rule. Of `old_text`, it rewrites only the members whose meaning changes."""
    rule, old = JsonObject(old_text), parse_clauses(keys.JSON_RULES, old_text)
    wanted, before = _json_members(clauses), _json_members(old) if old else {}
    changed = {name for name in wanted if wanted[name] != before.get(name)}
    if changed & set(_POLICY_MEMBERS):
        changed |= set(_POLICY_MEMBERS)
    values = {name: None if text is None else to_json(text) for name, text in wanted.items() if name in changed}
    creates = rules.allows_creation(from_json(rule.values.get("create", "null")))
    if clauses.then in (RuleAction.PLACE, RuleAction.REQUESTED) and clauses.may_create != creates:
        values["create"] = json.dumps(clauses.may_create)
    fallback, old_fallback = clauses.fallback or "skip", old.fallback if old else "skip"
    if clauses.then not in (RuleAction.SET_DEFAULT, RuleAction.REJECT) and fallback != old_fallback:
        values["fallbackResult"] = to_json(fallback)
    return rule.changed(values)


def _json_members(clauses: Clauses) -> dict[str, str | None]:
    subject, name = _matcher(clauses, "*")
    return {"type": subject, "matches": name, **dict.fromkeys(_POLICY_MEMBERS), **_policy_members(clauses)}


def _policy_members(clauses: Clauses) -> dict[str, str]:
    queue = clauses.queue
    if clauses.then in _POLICIES:
        return {"policy": _POLICIES[clauses.then]}
    if clauses.then is RuleAction.SET_DEFAULT:
        return {"policy": "setDefaultQueue", "value": queue}
    for policy, ending in sorted(rules.POLICY_TARGETS.items(), key=lambda pair: -len(pair[1])):
        if queue == ending:
            return {"policy": policy}
        if queue.endswith(f".{ending}"):
            return {"policy": policy, "parentQueue": queue.removesuffix(f".{ending}")}
    return {"policy": "custom", "customPlacement": queue}
