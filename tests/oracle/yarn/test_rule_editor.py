"""The rule editor's files, as the real ResourceManager reads them."""

import os
import random
import re
from collections import Counter

import pytest

from queueconf.core.edits import apply_edits
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.yarn.editors.placement.form_fields import Clauses, RuleAction, RuleSubject
from tests.oracle.yarn.case import NODES, Case
from tests.oracle.yarn.generate import jobs
from tests.oracle.yarn.generate.draft import Draft
from tests.oracle.yarn.generate.rules import VARIABLES, spelt
from tests.oracle.yarn.generate.words import APPLICATIONS, GROUPS, USERS

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
COUNTS = {"3.4": 400, "3.5": 300} if FULL else {"3.4": 15}
APP_NAME = "yarn.scheduler.queue-placement-rules.app-name"


def edited(spec, action, *arguments):
    scheduler = scheduler_for(spec)
    return apply_edits(spec, getattr(scheduler.editors.rules, action)(scheduler.resolve(spec), *arguments).edits)


def asked(real, case, spec):
    return real.ask(
        case.files() | scheduler_for(spec).write(spec),
        [{"label": label, "resources": total} for label, total in case.nodes.items()],
        case.steps,
    )


def legacy_case(seed, version):
    draft = Draft(random.Random(f"conversion/{version}/{seed}"), version)
    leaves, parents = draft.paths("leaf") or ["root.default"], draft.paths("v1", "v2") or ["root"]

    def target():
        variable = draft.pick(*VARIABLES, "%application", "%specified", "%default")
        under = f"{spelt(draft, draft.pick(*parents))}.{variable}"
        if draft.chance(0.04):
            return draft.pick(
                f"{draft.pick(*parents)}.u_%user", ".%user", f"{under}.", "root . %user", "nowhere", 'a"\\b'
            )
        return draft.pick(spelt(draft, draft.pick(*leaves)), under, under, variable, f"{variable}.%user")

    def source():
        if draft.chance(0.04):
            return draft.pick("u:*", "g:*", "x:u1", "u")
        usual = ["u:%user", f"u:{draft.pick(*USERS)}", f"g:{draft.pick(*GROUPS)}"]
        return draft.pick(*usual * 3, "g:%user", "g:%primary_group", "u:%application", " u : u1 ", "u::u2")

    entries = [f"{source()}:{target()}" for _ in range(draft.pick(1, 2, 3, 5))]
    if draft.chance(0.15):
        draft.conf["queue-of-rule"] = target()
        entries.insert(0, f"g:{draft.pick(*GROUPS)}:${{yarn.scheduler.capacity.queue-of-rule}}")
    home = draft.site if draft.chance(0.1) else draft.conf
    home["queue-mappings"] = draft.pick(",", ", ", "\n", ",,").join(entries + entries[:1] * draft.chance(0.1))
    if draft.chance(0.5):
        names = draft.rng.sample([*APPLICATIONS, "%application", "%application", "*", "%user"], 2)
        draft.conf[APP_NAME] = ",".join(f"{name}:{target()}" for name in names)
    if draft.chance(0.2):
        draft.site["yarn.scheduler.queue-placement-rules"] = draft.pick("app-name", "app-name,user-group")
    draft.conf["queue-mappings-override.enable"] = draft.pick("true", "true", "false")
    return Case(draft.conf, draft.site, draft.nodes, [jobs.submission(draft) for _ in range(10)], version=version)


def has_no_json_form(case):
    """A wildcard, an entry with a field too few or a bad prefix, or a variable that would break out of its quotes."""
    entries = re.split("[,\n]", (case.site | case.conf)["queue-mappings"])
    is_odd = any(each.strip().startswith(("u:*", "g:*", "x:")) or each.count(":") == 1 for each in entries)
    return is_odd or '"' in case.conf.get("queue-of-rule", "")


def outcome(stages):
    return [("refusal" in each, "crash" in each, each.get("placed"), sorted(each.get("queues", ()))) for each in stages]


@pytest.mark.parametrize("version", COUNTS)
def test_conversion_changes_neither_the_verdict_nor_any_placement(resource_manager, version):
    counts = Counter()
    for seed in range(COUNTS[version]):
        case = legacy_case(seed, version)
        if has_no_json_form(case):
            with pytest.raises(InputError):
                edited(case.spec(), "convert")
            counts["not converted"] += 1
            continue
        spec = edited(case.spec(), "convert")
        assert spec.settings["mapping-rule-format"] == "json"
        before = case.ask(resource_manager(version))
        assert outcome(asked(resource_manager(version), case, spec)) == outcome(before), seed
        counts["refused by YARN" if "refusal" in before[0] else "started"] += 1
        counts.update("placed" if each.get("placed") else "rejected" for each in before[1:])
    print(f"{version}: {dict(counts)}")
    assert counts["started"] * 3 >= COUNTS[version]
    assert counts["placed"] >= COUNTS[version]


TREE = {
    "root.queues": "etl,reports,people,default",
    **{f"root.{name}.capacity": "25" for name in ("etl", "reports", "people", "default")},
    "root.people.auto-create-child-queue.enabled": "true",
    "root.people.leaf-queue-template.capacity": "10",
}
OWN_QUEUE = Clauses(RuleSubject.GROUP, "g1", RuleAction.PLACE, "root.people.%user")
NO_CREATION = {"who": RuleSubject.ANYONE, "queue": "root.people.%user", "may_create": False}
# The version, other keys, the rules, the first one's sentence, and where u1 in g1 and u2 in g2 then land.
SENTENCES = [
    (
        "3.4",
        {},
        [OWN_QUEUE],
        "If the user is in the group g1, place the job in root.people.<user>, creating it if needed; "
        "otherwise try the next rule.",
        ["root.people.u1", "root.default"],
    ),
    (
        "3.4",
        {},
        [Clauses(**NO_CREATION), Clauses(RuleSubject.USER, "u2", RuleAction.PLACE, "etl")],
        "For anyone, place the job in root.people.<user> if it exists; otherwise try the next rule.",
        ["root.default", "root.etl"],
    ),
    (
        "3.4",
        {},
        [Clauses(**NO_CREATION, fallback="placeDefault"), Clauses(RuleSubject.USER, "u2", RuleAction.PLACE, "etl")],
        "For anyone, place the job in root.people.<user> if it exists; if that fails, use the default queue.",
        ["root.default", "root.default"],
    ),
    (
        "3.4",
        {},
        [Clauses(**NO_CREATION, fallback="reject")],
        "For anyone, place the job in root.people.<user> if it exists; if that fails, reject the job.",
        [None, None],
    ),
    (
        "3.4",
        {},
        [Clauses(RuleSubject.USER, "u2", RuleAction.REJECT)],
        "If the user is u2, reject the job.",
        ["root.default", None],
    ),
    (
        "3.4",
        {},
        [
            Clauses(RuleSubject.GROUP, "g2", RuleAction.SET_DEFAULT, "root.etl"),
            Clauses(RuleSubject.ANYONE, then=RuleAction.DEFAULT),
        ],
        "If the user is in the group g2, make root.etl the default queue, and try the next rule.",
        ["root.default", "root.etl"],
    ),
    (
        "3.4",
        {},
        [Clauses(RuleSubject.APPLICATION, 'a "b", c: <d> \\ é', RuleAction.PLACE, "root.people.%primary_group")],
        'If the application is named a "b", c: <d> \\ é, place the job in root.people.<primary group>, '
        "creating it if needed; otherwise try the next rule.",
        ["root.default", "root.people.g2"],
    ),
    (
        "3.4",
        {},
        [Clauses(RuleSubject.ANYONE, then=RuleAction.REQUESTED), Clauses(RuleSubject.ANY_APPLICATION, queue="etl")],
        "For anyone, place the job in the requested queue, creating it if needed; otherwise try the next rule.",
        ["root.etl", "root.etl"],
    ),
    (
        "3.4",
        {"queue-mappings": "u:%user:etl"},
        [Clauses(RuleSubject.USER, "u1", RuleAction.PLACE, "%primary_group")],
        "If the user is u1, place the job in <primary group>, creating it if needed; "
        "if that fails, use the default queue.",
        ["root.default", "root.etl"],
    ),
    (
        "3.3",
        {},
        [OWN_QUEUE],
        "If the user is in the group g1, place the job in root.people.<user>.",
        ["root.people.u1", "root.default"],
    ),
    (
        "3.3",
        {},
        [Clauses(RuleSubject.ANYONE, queue="people.%primary_group")],
        "For anyone, place the job in people.<primary group>.",
        ["root.people.g1", "root.people.g2"],
    ),
    (
        "3.3",
        {"yarn.scheduler.queue-placement-rules": "app-name"},
        [Clauses(RuleSubject.APPLICATION, "report", queue="reports")],
        "If the application is named report, place the job in reports.",
        ["root.reports", "root.default"],
    ),
]


@pytest.mark.parametrize(("version", "keys", "rules", "sentence", "placed"), SENTENCES)
def test_a_written_rule_does_what_its_sentence_says(resource_manager, version, keys, rules, sentence, placed):
    submissions = [
        {"user": "u1", "groups": ["g1"], "application": "report"},
        {"user": "u2", "groups": ["g2"], "application": 'a "b", c: <d> \\ é'},
    ]
    case = Case(TREE | keys, nodes=NODES, steps=submissions, version=version)
    spec = case.spec()
    for number, rule in enumerate(rules, 1):
        spec = edited(spec, "put", None, rule, number)
    scheduler = scheduler_for(spec)
    assert scheduler.editors.rules.read(scheduler.resolve(spec)).entries[0].sentences[0].text == sentence
    assert [each["placed"] for each in asked(resource_manager(version), case, spec)[1:]] == placed


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_file_brought_inline_places_as_it_did(resource_manager, mark):
    name = "${yarn.scheduler.capacity.root.queues} {{ x }}"
    rule = f'{{"type": "application", "matches": "{name}", "policy": "custom", "customPlacement": "etl"}}'
    conf = TREE | {"mapping-rule-format": "json", "mapping-rule-json-file": "rules.json"}
    steps = [{"user": "u1", "groups": ["g1"], "application": each} for each in (name, "other")]
    case = Case(conf, steps=steps, beside={"rules.json": f'{mark}{{"rules": [\r\n{rule}\r\n]}}\r\n'})
    spec = edited(case.spec(), "inline")
    assert "mapping-rule-json-file" not in spec.settings
    before, after = case.ask(resource_manager()), asked(resource_manager(), case, spec)
    assert outcome(after) == outcome(before)
    assert [each["placed"] for each in after[1:]] == ["root.etl", "root.default"]
