"""Adds the keys that an intermediate step needs before YARN accepts it. The target itself is never changed."""

import json
from collections.abc import Mapping, Sequence

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check.placement import why_refused
from queueconf.schedulers.yarn.resolve import rules, targets
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout.step_keys import KeyChanges


def repair_step(
    errors: Sequence[Finding], trees: Sequence[YarnTree], base: YarnTree, stand_ins: Mapping[str, str]
) -> KeyChanges:
    """Returns the keys that avoid `errors`.

    `trees` are the step as a refresh and as a start see it, and `base` is the file that it was made from.
    """
    changes: KeyChanges = {}
    for error in errors:
        if error.code == "refresh-v1-parent" and error.key.endswith(keys.V1 + "fail-on-exceeding-parent-capacity"):
            changes[error.key] = "false"
        elif error.code == "running-under-stopped":
            changes[error.key] = None
        elif error.code == "user-weight-range":
            changes[keys.queue_key(error.queue, "minimum-user-limit-percent")] = "1"
        elif error.code == "refresh-shrinks-allocation":
            changes |= _allocation_as_created(trees[0].find(error.queue))
    refused = [rule for rule in base.rules.rules if any(why_refused(tree, rule) for tree in trees)]
    return changes | _retarget_rules(base, {rule.number: _safe_target(rule, base, stand_ins) for rule in refused})


def _allocation_as_created(leaf: YarnQueue | None) -> KeyChanges:
    """Keeps the maximum allocation of a dynamic leaf that was made static, and so lost what templates gave it."""
    if not (leaf and leaf.before_refresh and leaf.before_refresh.dynamic and not leaf.dynamic):
        return {}
    return {leaf.key(name): str(leaf.before_refresh.get(name)) for name in keys.ALLOCATION_PARTS}


def _safe_target(rule: rules.Rule, base: YarnTree, stand_ins: Mapping[str, str]) -> str:
    """Returns the full path, which is never ambiguous, or the stopped stand-in, which rejects the rule's jobs."""
    try:
        above = path = targets.full_path(base, targets.trim_path(rule.target))
    except targets.UnusableTarget:
        return rule.target
    while above and above not in stand_ins:
        above = above.rpartition(".")[0]
    return stand_ins.get(above, path)


def _retarget_rules(base: YarnTree, new_targets: Mapping[int, str]) -> KeyChanges:
    changes: KeyChanges = {}
    for key in dict.fromkeys(rule.key for rule in base.rules.rules if rule.number in new_targets):
        in_order = [new_targets.get(rule.number) for rule in base.rules.rules if rule.key == key]
        if key in rules.LEGACY_KEYS:
            entries = zip(java.trimmed_list(base.text(key)), in_order, strict=True)
            changes[key] = ",".join(
                ":".join([*rules.split_mapping(old)[:-1], new]) if new else old for old, new in entries
            )
        else:
            # The key beats the file, so the file of rules stays as it is.
            text = rules.rules_file_text(base) if key == keys.JSON_FILE else base.text(key)
            changes[keys.JSON_RULES] = _retarget_json(text or "", in_order)
    return changes


def _retarget_json(text: str, new_targets: Sequence[str | None]) -> str:
    document, _ = json.JSONDecoder().raw_decode(text.lstrip())
    for entry, target in zip(document["rules"], new_targets, strict=True):
        if target:
            entry.pop("parentQueue", None)
            entry |= {"policy": "custom", "customPlacement": target}
    return json.dumps(document)
