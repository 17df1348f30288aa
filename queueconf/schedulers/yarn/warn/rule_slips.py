"""Placement rules that YARN accepts, and that do something else than they seem to say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.results.findings import Fix
from queueconf.core.text.words import listing
from queueconf.schedulers.yarn.releases import Release
from queueconf.schedulers.yarn.resolve.rules import JSON_FILE, VARIABLES, Action, Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.old_mappings import GROUP_VARIABLES
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn import fixes
from queueconf.schedulers.yarn.warn.concern import Concern
from queueconf.schedulers.yarn.warn.placeholders import STAND_IN, is_from_environment, left_over
from queueconf.schedulers.yarn.warn.survey import Survey

SEPARATOR, PLACEHOLDER = "mistaken-separator", "mistaken-placeholder"
# By the letters of what was written.
_MEANT = {
    **{re.sub("[%_]", "", variable): variable for variable in VARIABLES},
    **dict.fromkeys(("u", "username"), "%user"),
    **dict.fromkeys(("g", "group", "groupname", "primary"), "%primary_group"),
    **dict.fromkeys(("app", "appname", "applicationname"), "%application"),
}


class Slip(NamedTuple):
    code: str
    # A sentence.
    reading: str
    # A text in the rule, and what to write in its place.
    correction: tuple[str, str] | None = None


def slips_in(tree: YarnTree, rule: Rule) -> list[Slip]:
    slips = [slip for slip in (_in_match(rule), _in_target(tree, rule)) if slip]
    # An expression that fails stays as it was written, and is an error already.
    return [] if slips and tree.config.origin(rule.key).recipe.error else slips


def filled_parts(rule: Rule, release: Release) -> range:
    """Where in its target a variable works. Before Hadoop 3.4, each does only in some kinds of rule."""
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


def _unfilled(text: str) -> str:
    """The first placeholder that is not YARN's own."""
    marks = (mark for mark in STAND_IN.findall(text) if mark not in VARIABLES and not is_from_environment(mark))
    return left_over(text) or next(marks, "")


def _in_match(rule: Rule) -> Slip | None:
    name, subject = rule.matches, rule.subject
    if name is None:
        return None
    only = f"so it matches only the {subject} whose name is exactly {quoted(name)}"
    if mark := _unfilled(name):
        return Slip(PLACEHOLDER, f"YARN does not fill in {mark} with anything of the job's, {only}.")
    if "*" in name:
        anyone = {"user": " A rule for anyone has %user.", "application": " A rule for any has %application."}
        return Slip(PLACEHOLDER, f"A * is no wildcard here, {only}.{anyone.get(subject, '') if name == '*' else ''}")
    # An application may be called anything, and a directory's group may hold spaces, or be CN=a,OU=b.
    separators = {"user": r"[,;|\s]", "group": r"^[^=]*[,;|][^=]*$"}
    if subject in separators and re.search(separators[subject], name):
        return Slip(SEPARATOR, f"A rule takes one name, {only}. Give each {subject} a rule.")
    return None


def _in_target(tree: YarnTree, rule: Rule) -> Slip | None:
    if mark := _unfilled(rule.target):
        meant = _MEANT.get(re.sub("[^a-z]", "", mark.lower()))
        reading = f"YARN does not fill in {mark} with anything of the job's, so all its jobs get the same queue name."
        if meant and mark in rule.target.split("."):
            return Slip(PLACEHOLDER, f"{reading} Did you mean {meant}?", (mark, meant))
        return Slip(PLACEHOLDER, reading)
    for index, part in enumerate(rule.target.split(".") if rule.action is Action.PLACE else ()):
        if part in VARIABLES and index not in filled_parts(rule, tree.release):
            return Slip(PLACEHOLDER, f"Hadoop {tree.spec.version} does not fill in {part} there.")
        if re.search("[/,;]", part) and part not in tree.paths_by_name:
            return Slip(SEPARATOR, f"A target is one path with dots in it, so YARN takes {quoted(part)} as one name.")
        if part not in VARIABLES and (inside := [each for each in VARIABLES if each in part]):
            reading = f"YARN fills in {inside[0]} only as a whole part of a path, and leaves {quoted(part)} as it is."
            return Slip(PLACEHOLDER, reading)
        if "*" in part:
            return Slip(PLACEHOLDER, f"A * is no wildcard here, so YARN takes {quoted(part)} as a queue's name.")
    return None


def mistaken_rules(survey: Survey) -> Iterator[Concern]:
    tree = survey.tree
    found: dict[tuple[str, str], list[tuple[Rule, Slip]]] = {}
    for rule in tree.rules.rules:
        for slip in slips_in(tree, rule):
            found.setdefault((slip.code, rule.key), []).append((rule, slip))
    for (code, key), pairs in found.items():
        rule, slip = pairs[0]
        message = f"“{rule}” does not do what it says. {slip.reading}"
        if others := [str(each.number) for each, _ in pairs if each is not rule]:
            message += f" See rule {listing(list(dict.fromkeys(others)), 8)} too."
        corrections = [each.correction for _, each in pairs if each.correction]
        fix = None
        if len(corrections) == len(pairs) and key != JSON_FILE:
            fix = _corrected(tree, key, dict(corrections))
        yield Concern(code, message, key=key, fix=fix)


def _corrected(tree: YarnTree, key: str, meant: dict[str, str]) -> Fix | None:
    text = STAND_IN.sub(lambda mark: meant.get(mark[0], mark[0]), tree.config.raw[key])
    return fixes.retype(tree, key, text, f"Write {listing(sorted(set(meant.values())))}")
