"""Placement rules in both formats."""

import json

from tests.oracle.yarn.generate.words import APPLICATIONS, GROUPS, USERS

VARIABLES = ["%user", "%user", "%primary_group", "%secondary_group", "%primary_group.%user", "%secondary_group.%user"]
POLICIES = ["user", "primaryGroup", "secondaryGroup", "primaryGroupUser", "secondaryGroupUser", "applicationName"]


def add(draft):
    if draft.chance(0.25):
        return
    if draft.modern and draft.chance(0.5):
        draft.conf["mapping-rule-format"] = "json"
        draft.conf["mapping-rule-json"] = json.dumps({"rules": [_json(draft) for _ in range(draft.pick(1, 2, 3, 5))]})
        if draft.chance(0.15):
            draft.beside["rules.json"] = draft.conf.pop("mapping-rule-json")
            draft.conf["mapping-rule-json-file"] = "rules.json"
    else:
        sources = ["u:%user", "u:%user", *(f"u:{user}" for user in USERS[:3]), *(f"g:{group}" for group in GROUPS[:3])]
        entries = [f"{draft.pick(*sources)}:{_target(draft)}" for _ in range(draft.pick(1, 2, 3))]
        draft.conf["queue-mappings"] = draft.pick(",", ", ", "\n").join(entries)
        if draft.chance(0.2):
            target = draft.pick(_target(draft), "%application", f"{_parent(draft)}.%application")
            draft.conf["yarn.scheduler.queue-placement-rules.app-name"] = (
                f"{draft.pick(*APPLICATIONS, '%application')}:{target}"
            )
            if draft.chance(0.7):
                draft.site["yarn.scheduler.queue-placement-rules"] = draft.pick(
                    "app-name", "user-group,app-name", "app-name,user-group"
                )
    if draft.chance(0.4):
        draft.conf["queue-mappings-override.enable"] = "true"


def spelt(draft, path):
    """In full, or from some segment on."""
    parts = path.split(".")
    return path if draft.chance(0.8) else ".".join(parts[draft.pick(-1, -1, min(1, len(parts) - 1)) :])


def _parent(draft):
    dynamic = draft.paths("v1", "v2")
    return spelt(draft, draft.pick(*(dynamic if dynamic and draft.chance(0.85) else draft.paths("parent") or ["root"])))


def _leaf(draft):
    return spelt(draft, draft.pick(*draft.paths("leaf") or ["root.default"]))


def _target(draft):
    if not draft.modern and not draft.paths("v1") and draft.chance(0.9):
        return draft.pick(_leaf(draft), *VARIABLES)
    under_parent = f"{_parent(draft)}.{draft.pick(*VARIABLES if draft.modern else VARIABLES[:4])}"
    if draft.paths("v1", "v2") and draft.chance(0.1):
        return f"{_parent(draft)}.{draft.pick('fixed', 'u_%user', 'fixed.%user', '%specified')}"
    return draft.pick(_leaf(draft), under_parent, under_parent, draft.pick(*VARIABLES))


def _json(draft):
    subject, matches = draft.pick(
        ("user", "*"), ("user", "*"), ("user", draft.pick(*USERS)), ("group", draft.pick(*GROUPS, "%user")),
        ("application", draft.pick(*APPLICATIONS, "*", "%application")),
    )  # fmt: skip
    rule = {"type": subject, "matches": matches}
    rule["policy"] = draft.pick(
        *POLICIES, "user", "specified", "specified", "custom", "defaultQueue", "setDefaultQueue", "reject"
    )
    if rule["policy"] in POLICIES and draft.chance(0.85):
        rule["parentQueue"] = _parent(draft)
    if rule["policy"] == "custom":
        rule["customPlacement"] = _target(draft)
    if rule["policy"] == "setDefaultQueue":
        rule["value"] = _target(draft)
    if draft.chance(0.5):
        rule["fallbackResult"] = draft.pick("skip", "reject", "placeDefault")
    if draft.chance(0.3):
        rule["create"] = draft.pick(True, False, False, "false", 0)
    return rule
