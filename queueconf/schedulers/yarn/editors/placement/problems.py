"""Collects the errors and warnings about each placement rule, and about the rules as a whole."""

from collections import defaultdict
from collections.abc import Iterator

from queueconf.core.protocols.editors.rules import RuleNote
from queueconf.core.results.findings import Severity
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import placement as errors
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.editors.placement.written_rules import FORMAT_KEY
from queueconf.schedulers.yarn.resolve.rules import PlacementAction, keys_in_force
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import OVERRIDE
from queueconf.schedulers.yarn.values.types import BadValue
from queueconf.schedulers.yarn.warn import ineffective_rules as warnings
from queueconf.schedulers.yarn.warn.common.base import TreeFacts
from queueconf.schedulers.yarn.warn.rule_typos import find_typos

# The rule number under which the notes about the rules as a whole are kept.
GENERAL = 0


def notes_by_number(tree: YarnTree) -> dict[int, list[RuleNote]]:
    notes: dict[int, list[RuleNote]] = defaultdict(list)
    notes[GENERAL] += _general_notes(tree)
    waived = {waiver.subject for waiver in tree.spec.waivers}

    def warning(text: str, code: str, key: str, queue: str = "") -> RuleNote:
        return RuleNote(text, "waived" if (code, queue, key) in waived else "warning")

    if tree.rules.missing_file:
        for found in errors.check_rules(tree):
            if found.code == "not-supplied":
                notes[GENERAL].append(warning(found.message, found.code, found.key)._replace(address=found.address))
    shadowed_by = dict(warnings.find_shadowed_rules(tree, tree.rules.rules))
    override_is_off = tree.release.has_rule_engine and not tree.get(OVERRIDE)
    for rule in tree.rules.rules:
        own = notes[rule.number]
        if reason := errors.why_refused(tree, rule):
            refusal = make_finding(tree, "bad-rule-target", f"It cannot work, since {reason}.", key=rule.key)
            own.append(RuleNote(refusal.message, "error"))
        if earlier := shadowed_by.get(rule):
            text = f"It never runs, since rule {earlier.number} decides those jobs first."
            own.append(warning(text, "unreachable-rule", rule.key))
        own += (warning(typo.explanation, typo.code, rule.key) for typo in find_typos(tree, rule))
        if override_is_off and rule.action is PlacementAction.PLACE and "%specified" in rule.target.split("."):
            own.append(RuleNote(f"With {OVERRIDE} off, no job that reaches this rule has asked for a queue."))
    facts = TreeFacts(tree)
    for draft in warnings.ambiguous_names(facts):
        text = draft.message.replace(f"“{draft.rule}”", "It", 1)
        notes[draft.rule.number if draft.rule else GENERAL].append(warning(text, draft.code, draft.key, draft.queue))
    for draft in warnings.unused_rules(facts):
        note = warning(draft.message, draft.code, draft.key)
        notes[GENERAL].append(note._replace(address=tree.config.origin(draft.key).address))
    return notes


def _general_notes(tree: YarnTree) -> Iterator[RuleNote]:
    for found in errors.check_rule_classes(tree):
        yield RuleNote(found.message, "error" if found.severity is Severity.ERROR else "warning", found.address)
    in_force, classes = keys_in_force(tree), tree.settings.address(keys.RULE_CLASSES)
    if not in_force:
        yield RuleNote(
            f"{keys.RULE_CLASSES} lists neither user-group nor app-name, so YARN reads no rule.", "", classes
        )
    elif not tree.release.has_rule_engine and keys.APP_NAME_RULES not in in_force:
        yield RuleNote(f"To place jobs by application name, list app-name in {keys.RULE_CLASSES}.", "", classes)
    for key in (key for key in (FORMAT_KEY, *in_force) if key in tree.config.raw and key != keys.JSON_FILE):
        origin, name = tree.config.origin(key), key.removeprefix(keys.PREFIX)
        if origin.recipe.error:
            yield RuleNote(f"{name} has no value. {origin.recipe.error}", "error", origin.address)
        try:
            tree.config.text(key)
        except BadValue as error:
            yield RuleNote(f"{name} has no value. {error}", "error", origin.address)
        if unknown := tree.config.unknown_variables(tree.config.raw[key]):
            yield RuleNote(
                f"No file defines ${{{unknown[0]}}}, so it is assumed to stay as written.", "", origin.address
            )
