"""Reads the placement rules, in either format, into one shape."""

import json
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.files.definitions import base_name
from queueconf.schedulers.yarn.resolve.scheduler_wide import APP_NAME_RULES, RULE_CLASSES
from queueconf.schedulers.yarn.values.types import BadValue, quoted

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.tree import YarnTree

MAPPINGS = keys.PREFIX + "queue-mappings"
JSON_RULES = keys.PREFIX + "mapping-rule-json"
JSON_FILE = JSON_RULES + "-file"
BUILT_IN = ("user-group", "app-name")
VARIABLES = ("%user", "%primary_group", "%secondary_group", "%application", "%specified", "%default")

_UNDER_PARENT = {
    "user": "%user",
    "applicationName": "%application",
    "primaryGroup": "%primary_group",
    "secondaryGroup": "%secondary_group",
    "primaryGroupUser": "%primary_group.%user",
    "secondaryGroupUser": "%secondary_group.%user",
}
_CHOICES = {
    "type": ("user", "group", "application"),
    "policy": (*_UNDER_PARENT, "specified", "custom", "defaultQueue", "setDefaultQueue", "reject"),
    "fallbackResult": ("skip", "reject", "placeDefault"),
}


class Action(Enum):
    PLACE = auto()
    SET_DEFAULT = auto()
    REJECT = auto()


@dataclass(frozen=True)
class Rule:
    number: int
    key: str
    # "user", "group" or "application".
    subject: str
    # None matches everyone.
    matches: str | None
    action: Action
    target: str = ""
    may_create: bool = True
    fallback: str = "placeDefault"

    def __str__(self) -> str:
        who = "anyone" if self.matches is None else f"{self.subject} {self.matches}"
        target = {"%specified": "the requested queue", "%default": "the default queue"}.get(self.target, self.target)
        what = {Action.PLACE: target, Action.SET_DEFAULT: f"make {target} the default queue", Action.REJECT: "reject"}
        return f"Rule {self.number}: {who} → {what[self.action]}"


@dataclass
class Rules:
    rules: list[Rule] = field(default_factory=list)
    # The key, and why YARN cannot read a rule in it.
    problems: list[tuple[str, str]] = field(default_factory=list)
    missing_file: str = ""

    @property
    def next_number(self) -> int:
        return len(self.rules) + len(self.problems) + 1


def read_rules(tree: "YarnTree") -> Rules:
    found = Rules()
    if not set(tree.get(RULE_CLASSES) or BUILT_IN) & set(BUILT_IN):
        return found
    if tree.get("mapping-rule-format") == "legacy":
        _read_legacy(tree, found)
    elif text := tree.text(JSON_RULES):
        _read_json(text, JSON_RULES, found)
    elif path := tree.text(JSON_FILE):
        given = next((file for file in tree.spec.files if file.name == base_name(java.trim(path))), None)
        if given:
            _read_json(given.text, JSON_FILE, found)
        else:
            found.missing_file = path
    return found


def fields_of(entry: str) -> list[str]:
    return [part for part in map(java.trim, entry.split(":")) if part]


def _read_legacy(tree: "YarnTree", found: Rules) -> None:
    # Without the rule engine, each list is read only if its own class is in use.
    in_use = BUILT_IN if tree.release.has_rule_engine else tree.get(RULE_CLASSES) or ["user-group"]
    for entry in java.entries(tree.text(MAPPINGS)) if "user-group" in in_use else ():
        match fields_of(entry):
            case ["u", name, target]:
                matches = None if name == "%user" else name
                found.rules.append(Rule(found.next_number, MAPPINGS, "user", matches, Action.PLACE, target))
            case ["g", name, target]:
                found.rules.append(Rule(found.next_number, MAPPINGS, "group", name, Action.PLACE, target))
            case _:
                found.problems.append((MAPPINGS, f"{quoted(entry)} is neither u:name:queue nor g:name:queue."))
    for entry in java.entries(tree.text(APP_NAME_RULES)) if "app-name" in in_use else ():
        match fields_of(entry):
            case [name, target]:
                found.rules.append(Rule(found.next_number, APP_NAME_RULES, "application", name, Action.PLACE, target))
            case _:
                found.problems.append((APP_NAME_RULES, f"{quoted(entry)} is not name:queue."))


class _Whole(str):
    """A JSON integer. Jackson takes one as text, or as a boolean."""


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def _read_json(text: str, key: str, found: Rules) -> None:
    decoder = json.JSONDecoder(parse_int=_Whole, parse_float=str, parse_constant=_refuse_constant)
    try:
        # Like Jackson, stops at the end of the first value.
        document, _ = decoder.raw_decode(text, len(text) - len(text.lstrip(" \t\r\n")))
    except (ValueError, RecursionError) as error:
        found.problems.append((key, f"The rules are not valid JSON: {error}."))
        return
    entries = document.get("rules", []) if isinstance(document, dict) else None
    if not isinstance(entries, list):
        found.problems.append((key, 'The JSON must be an object with a list of rules, as in {"rules": [...]}.'))
        return
    for entry in entries:
        try:
            found.rules.append(_json_rule(found.next_number, key, entry))
        except BadValue as error:
            found.problems.append((key, f"Rule {found.next_number} {error}"))


def _json_rule(number: int, key: str, entry: Any) -> Rule:
    if not isinstance(entry, dict):
        raise BadValue("is not a JSON object.")
    given = {name: _text(entry, name) for name in (*_CHOICES, "matches", "parentQueue", "value", "customPlacement")}

    def required(name: str) -> str:
        if (text := given[name]) is None or (name == "matches" and not text):
            raise BadValue(f"has no {name}.")
        return text

    subject, matches, policy = required("type"), required("matches"), required("policy")
    if (subject, matches) == ("group", "*"):
        raise BadValue('matches the group "*". Only a user rule can match everyone.')
    action, target = Action.PLACE, {"specified": "%specified", "defaultQueue": "%default"}.get(policy, "")
    if policy in _UNDER_PARENT:
        target = ("" if given["parentQueue"] is None else f"{given['parentQueue']}.") + _UNDER_PARENT[policy]
    elif policy == "custom":
        target = required("customPlacement")
    elif policy == "setDefaultQueue":
        action, target = Action.SET_DEFAULT, required("value")
    elif policy == "reject":
        action = Action.REJECT
    may_create = _may_create(entry.get("create")) and policy != "defaultQueue"
    everyone = (subject, matches) == ("user", "*")
    fallback = given["fallbackResult"] or "skip"
    return Rule(number, key, subject, None if everyone else matches, action, target, may_create, fallback)


def _text(entry: dict[str, Any], name: str) -> str | None:
    value = entry.get(name)
    if isinstance(value, list | dict):
        raise BadValue(f"has a list or object as its {name}.")
    text = str(value).lower() if isinstance(value, bool) else value
    if text is not None and text not in _CHOICES.get(name, [text]):
        raise BadValue(f"has the {name} {quoted(text)}, which is not one of {', '.join(_CHOICES[name])}.")
    return text


def _may_create(value: object) -> bool:
    if isinstance(value, _Whole):
        return value.strip("-0") != ""
    word = java.trim(value) if isinstance(value, str) else value
    if word in (None, True, "", "null", "true", "True", "TRUE"):
        return True
    if word in (False, "false", "False", "FALSE"):
        return False
    raise BadValue("has a create that is neither true nor false.")
