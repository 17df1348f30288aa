"""What is wrong with each rule, and with the rules as a whole."""

import re
from collections import defaultdict
from collections.abc import Iterator

from queueconf.core.protocols.editors.rules import RuleNote
from queueconf.core.results.findings import Severity
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import placement as errors
from queueconf.schedulers.yarn.editors.placement.written_rules import FORMAT_KEY
from queueconf.schedulers.yarn.resolve.rules import JSON_FILE, PlacementAction, keys_in_force
from queueconf.schedulers.yarn.resolve.scheduler_wide import APP_NAME_RULES, RULE_CLASSES
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import OVERRIDE
from queueconf.schedulers.yarn.values.types import BadValue
from queueconf.schedulers.yarn.warn import ineffective_rules as warnings
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts
from queueconf.schedulers.yarn.warn.rule_typos import find_typos

# A finding names its rule only in its message.
_NUMBER = re.compile(r"“?Rule (\d+): ")
# For the notes that are about no one rule.
GENERAL = 0


def notes_by_number(tree: YarnTree) -> dict[int, list[RuleNote]]:
    notes: dict[int, list[RuleNote]] = defaultdict(list)
    notes[GENERAL] += _general(tree)
    waived = {waiver.subject for waiver in tree.spec.waivers}

    def warning(text: str, code: str, key: str, queue: str = "") -> RuleNote:
        return RuleNote(text, "waived" if (code, queue, key) in waived else "warning")

    names = {rule.number: str(rule) for rule in tree.rules.rules}
    for found in errors.check_rules(tree):
        if found.code == "bad-rule-target" and (named := _NUMBER.match(found.message)):
            number = int(named[1])
            notes[number].append(RuleNote(found.message.replace(names[number], "It", 1), "error"))
        elif found.code == "not-supplied":
            notes[GENERAL].append(warning(found.message, found.code, found.key)._replace(address=found.address))
    for rule, earlier in warnings.find_shadowed_rules(tree, tree.rules.rules):
        text = f"It never runs, since rule {earlier.number} decides those jobs first."
        notes[rule.number].append(warning(text, "unreachable-rule", rule.key))
    for rule in tree.rules.rules:
        notes[rule.number] += (warning(slip.reading, slip.code, rule.key) for slip in find_typos(tree, rule))
    for rule in tree.rules.rules if tree.release.has_rule_engine and not tree.get(OVERRIDE) else ():
        if rule.action is PlacementAction.PLACE and "%specified" in rule.target.split("."):
            notes[rule.number].append(
                RuleNote(f"With {OVERRIDE} off, no job that reaches this rule has asked for a queue.")
            )
    survey = TreeFacts(tree)
    for each in warnings.ambiguous_names(survey):
        number = int(named[1]) if (named := _NUMBER.match(each.message)) else GENERAL
        text = each.message.replace(f"“{names.get(number)}”", "It", 1)
        notes[number].append(warning(text, each.code, each.key, each.queue))
    for each in warnings.unused_rules(survey):
        note = warning(each.message, each.code, each.key)
        notes[GENERAL].append(note._replace(address=tree.config.origin(each.key).address))
    return notes


def _general(tree: YarnTree) -> Iterator[RuleNote]:
    for found in errors.check_rule_classes(tree):
        yield RuleNote(found.message, "error" if found.severity is Severity.ERROR else "warning", found.address)
    in_force, classes = keys_in_force(tree), tree.settings.address(RULE_CLASSES)
    if not in_force:
        yield RuleNote(f"{RULE_CLASSES} lists neither user-group nor app-name, so YARN reads no rule.", "", classes)
    elif not tree.release.has_rule_engine and APP_NAME_RULES not in in_force:
        yield RuleNote(f"To place jobs by application name, list app-name in {RULE_CLASSES}.", "", classes)
    for key in (each for each in (FORMAT_KEY, *in_force) if each in tree.config.raw and each != JSON_FILE):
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
