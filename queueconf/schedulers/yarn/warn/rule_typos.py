"""Warns of placement rules that YARN accepts, but that do something other than they seem to say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.results.findings import Fix
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.releases import Release
from queueconf.schedulers.yarn.resolve.rules import VARIABLES, PlacementAction, Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement_3_3 import GROUP_VARIABLES
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts, about_placement
from queueconf.schedulers.yarn.warn.unfilled_placeholders import (
    PLACEHOLDER_PATTERN,
    find_template_tag,
    is_from_environment,
)

SEPARATOR, PLACEHOLDER = "mistaken-separator", "mistaken-placeholder"
# The variable that a placeholder was meant to be, by the placeholder's letters in lower case.
_MEANT = {
    **{re.sub("[%_]", "", variable): variable for variable in VARIABLES},
    **dict.fromkeys(("u", "username"), "%user"),
    **dict.fromkeys(("g", "group", "groupname", "primary"), "%primary_group"),
    **dict.fromkeys(("app", "appname", "applicationname"), "%application"),
}


class RuleTypo(NamedTuple):
    code: str
    # How YARN reads the rule, as a sentence.
    explanation: str
    # A text in the rule, and what to write in its place.
    correction: tuple[str, str] | None = None


def find_typos(tree: YarnTree, rule: Rule) -> list[RuleTypo]:
    typos = [typo for typo in (_typo_in_matcher(rule), _typo_in_target(tree, rule)) if typo]
    # An expression that fails stays as it was written, and is an error already.
    return [] if typos and tree.config.origin(rule.key).recipe.error else typos


def substituted_parts(rule: Rule, release: Release) -> range:
    """Returns the indexes of the target's parts in which YARN fills in a variable.

    Before Hadoop 3.4, each variable works only in some kinds of rule.
    """
    parts = rule.target.split(".")
    if release.has_rule_engine:
        return range(len(parts))
    if rule.subject == "application":
        usable = ["%application"] if rule.matches == "%application" else []
    elif rule.subject == "group":
        usable = ["%user"]
    elif rule.matches is not None:
        usable = [*GROUP_VARIABLES]
    elif parts[1:] == ["%user"] and parts[0] in GROUP_VARIABLES:
        return range(2)
    else:
        usable = [*GROUP_VARIABLES, "%user"]
    return range(len(parts) - 1, len(parts)) if parts[-1] in usable else range(0)


def _foreign_placeholder(text: str) -> str:
    """Returns the first placeholder that YARN does not fill in, or ""."""
    marks = (
        mark for mark in PLACEHOLDER_PATTERN.findall(text) if mark not in VARIABLES and not is_from_environment(mark)
    )
    return find_template_tag(text) or next(marks, "")


def _typo_in_matcher(rule: Rule) -> RuleTypo | None:
    name, subject = rule.matches, rule.subject
    if name is None:
        return None
    only = f"so it matches only the {subject} whose name is exactly {quoted(name)}"
    if mark := _foreign_placeholder(name):
        return RuleTypo(PLACEHOLDER, f"YARN does not fill in {mark} with anything of the job's, {only}.")
    if "*" in name:
        anyone = {"user": " A rule for anyone has %user.", "application": " A rule for any has %application."}
        return RuleTypo(
            PLACEHOLDER, f"A * is no wildcard here, {only}.{anyone.get(subject, '') if name == '*' else ''}"
        )
    # An application may be called anything, and a directory's group may hold spaces, or be CN=a,OU=b.
    separators = {"user": r"[,;|\s]", "group": r"^[^=]*[,;|][^=]*$"}
    if subject in separators and re.search(separators[subject], name):
        return RuleTypo(SEPARATOR, f"A rule takes one name, {only}. Give each {subject} a rule.")
    return None


def _typo_in_target(tree: YarnTree, rule: Rule) -> RuleTypo | None:
    if mark := _foreign_placeholder(rule.target):
        meant = _MEANT.get(re.sub("[^a-z]", "", mark.lower()))
        explanation = (
            f"YARN does not fill in {mark} with anything of the job's, so all its jobs get the same queue name."
        )
        if meant and mark in rule.target.split("."):
            return RuleTypo(PLACEHOLDER, f"{explanation} Did you mean {meant}?", (mark, meant))
        return RuleTypo(PLACEHOLDER, explanation)
    if rule.action is not PlacementAction.PLACE:
        return None
    for index, part in enumerate(rule.target.split(".")):
        if part in VARIABLES and index not in substituted_parts(rule, tree.release):
            return RuleTypo(PLACEHOLDER, f"Hadoop {tree.spec.version} does not fill in {part} there.")
        if re.search("[/,;]", part) and part not in tree.paths_by_name:
            return RuleTypo(
                SEPARATOR, f"A target is one path with dots in it, so YARN takes {quoted(part)} as one name."
            )
        if part not in VARIABLES and (inside := [variable for variable in VARIABLES if variable in part]):
            explanation = (
                f"YARN fills in {inside[0]} only as a whole part of a path, and leaves {quoted(part)} as it is."
            )
            return RuleTypo(PLACEHOLDER, explanation)
        if "*" in part:
            return RuleTypo(PLACEHOLDER, f"A * is no wildcard here, so YARN takes {quoted(part)} as a queue's name.")
    return None


@about_placement
def mistaken_rules(facts: TreeFacts) -> Iterator[DraftWarning]:
    tree = facts.tree
    found: dict[tuple[str, str], list[tuple[Rule, RuleTypo]]] = {}
    for rule in tree.rules.rules:
        for typo in find_typos(tree, rule):
            found.setdefault((typo.code, rule.key), []).append((rule, typo))
    for (code, key), pairs in found.items():
        rule, typo = pairs[0]
        message = f"“{rule}” does not do what it says. {typo.explanation}"
        if others := [str(other.number) for other, _ in pairs if other is not rule]:
            message += f" See rule {format_list(list(dict.fromkeys(others)), 8)} too."
        corrections = [typo.correction for _, typo in pairs if typo.correction]
        fix = None
        if len(corrections) == len(pairs) and key != keys.JSON_FILE:
            fix = _placeholder_fix(tree, key, dict(corrections))
        yield DraftWarning(code, message, key=key, fix=fix)


def _placeholder_fix(tree: YarnTree, key: str, meant: dict[str, str]) -> Fix | None:
    text = PLACEHOLDER_PATTERN.sub(lambda mark: meant.get(mark[0], mark[0]), tree.config.raw[key])
    return fixes.correct_value(tree, key, text, f"Write {format_list(sorted(set(meant.values())))}")
