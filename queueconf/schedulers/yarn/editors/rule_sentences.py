"""Says what a rule does."""

import re
from collections.abc import Iterator

from queueconf.core.protocols.editors.rules import Words
from queueconf.schedulers.yarn.releases import Release
from queueconf.schedulers.yarn.resolve.rules import VARIABLES, Action, Rule
from queueconf.schedulers.yarn.warn.rule_slips import filled_parts

_SLOTS = {name: name[1:].replace("_", " ") for name in VARIABLES} | {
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
_ANYWHERE = re.compile(f"({'|'.join(name for name in VARIABLES if name != '%secondary_group')})")


def sentence(rule: Rule, release: Release) -> list[Words]:
    words = [*_condition(rule, release), *_action(rule, release)]
    return [*words, Words(".", "aside" if words[-1].kind == "aside" else "plain")]


def _condition(rule: Rule, release: Release) -> Iterator[Words]:
    if rule.matches is None:
        yield Words("For anyone, ")
    elif (rule.subject, rule.matches) == ("application", "%application"):
        yield Words("For any application, ")
    else:
        yield Words(_CONDITIONS[rule.subject])
        yield from _in_text(rule.matches) if release.has_rule_engine else [Words(rule.matches, "name")]
        yield Words(" (that very name, not a wildcard), " if "*" in rule.matches else ", ")


def _action(rule: Rule, release: Release) -> Iterator[Words]:
    if rule.action is Action.REJECT:
        yield Words("reject the job")
    elif rule.action is Action.SET_DEFAULT:
        yield from (Words("make "), *target_words(rule, release), Words(" the default queue, and try the next rule"))
    elif not release.has_rule_engine:
        yield from (Words("place the job in "), *target_words(rule, release))
    else:
        yield Words("place the job in ")
        is_named = rule.target in ("%specified", "%default")
        yield from [Words(f"the {_SLOTS[rule.target]}")] if is_named else target_words(rule, release)
        creation = ", creating it if needed" if rule.may_create else " if it exists"
        yield Words(f"{creation}; {_FALLBACKS[rule.fallback]}", "aside")


def target_words(rule: Rule, release: Release) -> list[Words]:
    if rule.action is Action.SET_DEFAULT:
        return _in_text(rule.target)
    parts = rule.target.split(".")
    filled = filled_parts(rule, release)
    words: list[Words] = []
    plain = ""
    for index, part in enumerate(parts):
        plain += "." * bool(index)
        if part in _SLOTS and index in filled:
            words += [Words(plain, "name"), Words(_SLOTS[part], "slot")]
            plain = ""
        else:
            plain += part
    return [each for each in (*words, Words(plain, "name")) if each.text]


def _in_text(text: str) -> list[Words]:
    parts = _ANYWHERE.split(text)
    return [Words(_SLOTS[part], "slot") if at % 2 else Words(part, "name") for at, part in enumerate(parts) if part]
