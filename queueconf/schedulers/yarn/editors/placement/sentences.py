"""Describes a placement rule in a plain sentence."""

import re
from collections.abc import Iterator

from queueconf.core.protocols.editors.rules import Phrase
from queueconf.schedulers.yarn.releases import Release
from queueconf.schedulers.yarn.resolve.rules import VARIABLES, PlacementAction, Rule
from queueconf.schedulers.yarn.warn.rule_typos import substituted_parts

_VARIABLE_NAMES = {name: name[1:].replace("_", " ") for name in VARIABLES} | {
    "%specified": "requested queue",
    "%default": "default queue",
}
_CONDITIONS = {
    "user": "If the user is ",
    "group": "If the user is in the group ",
    "application": "If the application is named ",
}
_FALLBACKS = {
    "skip": "otherwise try the next rule",
    "placeDefault": "if that fails, use the default queue",
    "reject": "if that fails, reject the job",
}
_INLINE_VARIABLE = re.compile(f"({'|'.join(name for name in VARIABLES if name != '%secondary_group')})")


def describe_rule(rule: Rule, release: Release) -> list[Phrase]:
    words = [*_condition(rule, release), *_action(rule, release)]
    return [*words, Phrase(".", "aside" if words[-1].kind == "aside" else "plain")]


def _condition(rule: Rule, release: Release) -> Iterator[Phrase]:
    if rule.matches is None:
        yield Phrase("For anyone, ")
    elif (rule.subject, rule.matches) == ("application", "%application"):
        yield Phrase("For any application, ")
    else:
        yield Phrase(_CONDITIONS[rule.subject])
        yield from _split_at_variables(rule.matches) if release.has_rule_engine else [Phrase(rule.matches, "name")]
        yield Phrase(" (that very name, not a wildcard), " if "*" in rule.matches else ", ")


def _action(rule: Rule, release: Release) -> Iterator[Phrase]:
    if rule.action is PlacementAction.REJECT:
        yield Phrase("reject the job")
    elif rule.action is PlacementAction.SET_DEFAULT:
        yield Phrase("make ")
        yield from describe_target(rule, release)
        yield Phrase(" the default queue, and try the next rule")
    elif not release.has_rule_engine:
        yield from (Phrase("place the job in "), *describe_target(rule, release))
    else:
        yield Phrase("place the job in ")
        is_named = rule.target in ("%specified", "%default")
        yield from [Phrase(f"the {_VARIABLE_NAMES[rule.target]}")] if is_named else describe_target(rule, release)
        creation = ", creating it if needed" if rule.may_create else " if it exists"
        yield Phrase(f"{creation}; {_FALLBACKS[rule.fallback]}", "aside")


def describe_target(rule: Rule, release: Release) -> list[Phrase]:
    """Splits the target into literal names and the variables that this release fills in."""
    if rule.action is PlacementAction.SET_DEFAULT:
        return _split_at_variables(rule.target)
    filled = substituted_parts(rule, release)
    words: list[Phrase] = []
    plain = ""
    for index, part in enumerate(rule.target.split(".")):
        plain += "." if index else ""
        if part in _VARIABLE_NAMES and index in filled:
            words += [Phrase(plain, "name"), Phrase(_VARIABLE_NAMES[part], "slot")]
            plain = ""
        else:
            plain += part
    return [piece for piece in (*words, Phrase(plain, "name")) if piece.text]


def _split_at_variables(text: str) -> list[Phrase]:
    """For a text in which YARN fills in variables anywhere, and not only as whole parts of a path."""
    parts = _INLINE_VARIABLE.split(text)
    return [
        Phrase(_VARIABLE_NAMES[part], "slot") if index % 2 else Phrase(part, "name")
        for index, part in enumerate(parts)
        if part
    ]
