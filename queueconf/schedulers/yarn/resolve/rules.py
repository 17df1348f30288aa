"""Parses the placement rules, from legacy queue mappings or from JSON, into one Rule class."""

import json
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.hadoop_xml.definitions import base_name
from queueconf.schedulers.yarn.values.types import BadValue, quoted

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.tree import YarnTree

LEGACY_KEYS = (keys.MAPPINGS, keys.APP_NAME_RULES)
BUILT_IN = ("user-group", "app-name")
VARIABLES = ("%user", "%primary_group", "%secondary_group", "%application", "%specified", "%default")

POLICY_TARGETS = {
    "user": "%user",
    "applicationName": "%application",
    "primaryGroup": "%primary_group",
    "secondaryGroup": "%secondary_group",
    "primaryGroupUser": "%primary_group.%user",
    "secondaryGroupUser": "%secondary_group.%user",
}
_CHOICES = {
    "type": ("user", "group", "application"),
    "policy": (*POLICY_TARGETS, "specified", "custom", "defaultQueue", "setDefaultQueue", "reject"),
    "fallbackResult": ("skip", "reject", "placeDefault"),
}


class PlacementAction(Enum):
    PLACE = auto()
    SET_DEFAULT = auto()
    REJECT = auto()


@dataclass(frozen=True)
class Rule:
    """One placement rule, whichever format it was written in."""

    number: int
    key: str
    # "user", "group" or "application".
    subject: str
    # None matches everyone.
    matches: str | None
    action: PlacementAction
    target: str = ""
    may_create: bool = True
    fallback: str = "placeDefault"

    def __str__(self) -> str:
        who = "anyone" if self.matches is None else f"{self.subject} {self.matches}"
        target = {"%specified": "the requested queue", "%default": "the default queue"}.get(self.target, self.target)
        if self.action is PlacementAction.SET_DEFAULT:
            target = f"make {target} the default queue"
        return f"Rule {self.number}: {who} → {'reject' if self.action is PlacementAction.REJECT else target}"


@dataclass
class RuleSet:
    """The rules that YARN can parse, the reasons why it cannot parse others, and any rules file that we lack."""

    rules: list[Rule] = field(default_factory=list)
    # The key, and why YARN cannot read a rule in it.
    problems: list[tuple[str, str]] = field(default_factory=list)
    missing_file: str = ""

    @property
    def next_number(self) -> int:
        return len(self.rules) + len(self.problems) + 1


def read_rules(tree: "YarnTree") -> RuleSet:
    found = RuleSet()
    for key in keys_in_force(tree):
        text = rules_file_text(tree) if key == keys.JSON_FILE else tree.text(key)
        if text is None:
            found.missing_file = tree.text(key)
        elif text or key == keys.JSON_FILE:
            for parsed in parse_rules(key, text, found.next_number):
                if isinstance(parsed, Rule):
                    found.rules.append(parsed)
                else:
                    found.problems.append((key, parsed))
    return found


def keys_in_force(tree: "YarnTree") -> list[str]:
    """Returns the keys that YARN reads rules from, whether or not they are set."""
    classes = tree.get(keys.RULE_CLASSES)
    if not set(classes or BUILT_IN) & set(BUILT_IN):
        return []
    if tree.get("mapping-rule-format") != "legacy":
        return [keys.JSON_FILE if tree.text(keys.JSON_FILE) and not tree.text(keys.JSON_RULES) else keys.JSON_RULES]
    # Without the rule engine, each list is read only if its own class is in use.
    in_use = BUILT_IN if tree.release.has_rule_engine else classes or ["user-group"]
    return [key for name, key in zip(BUILT_IN, LEGACY_KEYS, strict=True) if name in in_use]


def rules_file_name(tree: "YarnTree") -> str:
    """Returns the name under which a spec keeps the file of JSON rules."""
    return base_name(java.trim(tree.text(keys.JSON_FILE)))


def rules_file_text(tree: "YarnTree") -> str | None:
    """Returns None if the file was not supplied."""
    name = rules_file_name(tree)
    return next((file.text for file in tree.spec.files if file.name == name), None)


def parse_rules(key: str, text: str, first_number: int) -> list[Rule | str]:
    """Returns, for each rule in a key's text, the Rule or the reason why YARN cannot parse it."""
    if key in LEGACY_KEYS:
        return [
            parse_legacy_rule(number, key, entry) for number, entry in enumerate(java.trimmed_list(text), first_number)
        ]
    return _read_json(text, key, first_number)


def split_mapping(entry: str) -> list[str]:
    return [part for part in map(java.trim, entry.split(":")) if part]


def parse_legacy_rule(number: int, key: str, entry: str) -> Rule | str:
    match split_mapping(entry):
        case ["u", name, target] if key == keys.MAPPINGS:
            return Rule(number, key, "user", None if name == "%user" else name, PlacementAction.PLACE, target)
        case ["g", name, target] if key == keys.MAPPINGS:
            return Rule(number, key, "group", name, PlacementAction.PLACE, target)
        case [name, target] if key == keys.APP_NAME_RULES:
            return Rule(number, key, "application", name, PlacementAction.PLACE, target)
    fault = "neither u:name:queue nor g:name:queue" if key == keys.MAPPINGS else "not name:queue"
    return f"{quoted(entry)} is {fault}."


class _JsonInteger(str):
    """A JSON integer. Jackson takes one as text, or as a boolean."""


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


DECODER = json.JSONDecoder(parse_int=_JsonInteger, parse_float=str, parse_constant=_refuse_constant)


def _read_json(text: str, key: str, first_number: int) -> list[Rule | str]:
    try:
        # Like Jackson, stops at the end of the first value.
        document, _ = DECODER.raw_decode(text, len(text) - len(text.lstrip(" \t\r\n")))
    except (ValueError, RecursionError) as error:
        return [f"The rules are not valid JSON: {error}."]
    entries = document.get("rules", []) if isinstance(document, dict) else None
    if not isinstance(entries, list):
        return ['The JSON must be an object with a list of rules, as in {"rules": [...]}.']
    found: list[Rule | str] = []
    for number, entry in enumerate(entries, first_number):
        try:
            found.append(parse_json_rule(number, key, entry))
        except BadValue as error:
            found.append(f"Rule {number} {error}")
    return found


def parse_json_rule(number: int, key: str, entry: Any) -> Rule:
    if not isinstance(entry, dict):
        raise BadValue("is not a JSON object.")
    given = {
        name: _text_field(entry, name) for name in (*_CHOICES, "matches", "parentQueue", "value", "customPlacement")
    }

    def required(name: str) -> str:
        if (text := given[name]) is None or (name == "matches" and not text):
            raise BadValue(f"has no {name}.")
        return text

    subject, matches, policy = required("type"), required("matches"), required("policy")
    if (subject, matches) == ("group", "*"):
        raise BadValue('matches the group "*". Only a user rule can match everyone.')
    action, target = PlacementAction.PLACE, {"specified": "%specified", "defaultQueue": "%default"}.get(policy, "")
    if policy in POLICY_TARGETS:
        target = ("" if given["parentQueue"] is None else f"{given['parentQueue']}.") + POLICY_TARGETS[policy]
    elif policy == "custom":
        target = required("customPlacement")
    elif policy == "setDefaultQueue":
        action, target = PlacementAction.SET_DEFAULT, required("value")
    elif policy == "reject":
        action = PlacementAction.REJECT
    may_create = allows_creation(entry.get("create")) and policy != "defaultQueue"
    everyone = (subject, matches) == ("user", "*")
    fallback = given["fallbackResult"] or "skip"
    return Rule(number, key, subject, None if everyone else matches, action, target, may_create, fallback)


def _text_field(entry: dict[str, Any], name: str) -> str | None:
    value = entry.get(name)
    if isinstance(value, list | dict):
        raise BadValue(f"has a list or object as its {name}.")
    text = str(value).lower() if isinstance(value, bool) else value
    # JSON can spell half of a surrogate pair, which no page or terminal can show.
    text = text and text.encode(errors="backslashreplace").decode()
    if text is not None and text not in _CHOICES.get(name, [text]):
        raise BadValue(f"has the {name} {quoted(text)}, which is not one of {', '.join(_CHOICES[name])}.")
    return text


def allows_creation(value: object) -> bool:
    """Reads a JSON rule's `create` field as Jackson reads a boolean. A missing one is true."""
    if isinstance(value, _JsonInteger):
        return value.strip("-0") != ""
    word = java.trim(value) if isinstance(value, str) else value
    if word in (None, True, "", "null", "true", "True", "TRUE"):
        return True
    if word in (False, "false", "False", "FALSE"):
        return False
    raise BadValue("has a create that is neither true nor false.")
