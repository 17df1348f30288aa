"""Which queues' owners a change concerns, and the summary that they are shown."""

import json
import random
import re

import pytest

from queueconf.core.changes.impact import ConcernKind, compute_impact
from queueconf.core.changes.impact.owner_concerns import summarize
from queueconf.core.edits import AddQueue, MoveQueue, RemoveQueue, SetValue, apply_edits
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, NodeGroup, Section, Site
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.schedulers.yarn.editors.comparison import rerouted_jobs
from tests.core.changes.impact.samples import YARN, impact_after
from tests.web.samples import setting, spec_of, xml

NAMES = "abcdef"
FLAT = {"root.queues": ",".join([*NAMES, "default"]), "root.default.capacity": "4"}
FLAT |= {f"root.{name}.capacity": "16" for name in NAMES}
NODES = (NodeGroup(count=10, resources="memory-mb=102400,vcores=100"),)
OVERRIDE = "queue-mappings-override.enable"


def flat(changes=None, **fields):
    return spec_of(xml(changes, keys=FLAT)).model_copy(update={"nodes": NODES, **fields})


def scheduler_wide(name, value):
    return SetValue(at=Address(section=Section.SETTINGS, name=name), value=value)


def shares(**percents):
    return [edit for name, value in percents.items() for edit in setting(str(value), f"root.{name}", "capacity")]


# The gravest first.
LOSSES = [
    ([RemoveQueue(queue="root.f"), *shares(default=20)], "root.f is removed, and loses 160 GiB of its guarantee"),
    (setting("STOPPED", "root.e", "state"), "root.e is stopped, and takes no new jobs"),
    (
        setting("amy", "root.d", "acl_submit_applications"),
        "root.d has its access narrowed (who-may-submit changed from everyone to user amy)",
    ),
    (
        setting("0", "root.c", "maximum-applications"),
        "root.c can run no jobs (maximum-applications changed from 1600 to 0)",
    ),
    ([MoveQueue(queue="root.b", to="root.z")], "root.b is renamed to root.z, so it is stopped and drained first"),
    (shares(a=15, c=17), "root.a loses 10 GiB of its guarantee"),
    (setting("50", "root.a", "maximum-capacity"), "root.a has maximum-capacity changed from 100 to 50"),
]


@pytest.mark.parametrize("first", range(len(LOSSES)))
def test_the_gravest_losses_come_first(first):
    open_to_all = {f"root.{name}.acl_submit_applications": "*" for name in [*NAMES, "default"]}
    base = flat({"root.acl_submit_applications": " ", "root.acl_administer_queue": " ", **open_to_all})
    made = [edit for edits, _ in reversed(LOSSES[first:]) for edit in edits]
    concerns = impact_after(*made, base=base).concerns
    named = [words for _, words in LOSSES[first : first + 3]]
    assert summarize(concerns).split("; ")[: len(named)] == named
    if len(concerns) > 3:
        assert summarize(concerns).split("; ")[3].startswith(f"and {len(concerns) - 3} more effect")


def test_the_largest_loss_speaks_for_the_others():
    concerns = impact_after(*shares(a=15, b=6, c=14, default=17), base=flat()).concerns
    owned = [each for each in concerns if each.path != "root.default"]
    assert re.fullmatch(r"root\.b loses 100 GiB [^;]*; and 2 more [^;]*", summarize(owned))


def test_one_queues_losses_do_not_hide_each_other():
    made = [*shares(a=15, b=17), *setting("STOPPED", "root.a", "state"), MoveQueue(queue="root.a", to="root.z")]
    kinds = {each.kind for each in impact_after(*made, base=flat()).concerns if each.before == "root.a"}
    assert kinds == {ConcernKind.STOPPED, ConcernKind.MOVED, ConcernKind.LOSES_GUARANTEE}


def test_grid_engine_tells_of_lost_access():
    grid = SCHEDULERS["gridengine"]
    closed = apply_edits(grid.example(), setting("a", "short.q", "user_lists"))
    assert summarize(compute_impact(grid, grid.example(), closed).concerns).startswith(
        "short.q has its access narrowed"
    )


def unsure(impact):
    return {each.before: each.why for each in impact.concerns if each.kind is ConcernKind.MAY_LOSE}


def mapped(text):
    return scheduler_wide("queue-mappings", text)


EVERY_LEAF = "a b c d e f default"
MISSING_FILE = [scheduler_wide("mapping-rule-format", "json"), scheduler_wide("mapping-rule-json-file", "/etc/r.json")]


@pytest.mark.parametrize(
    ("keys", "edits", "asked", "reason"),
    [
        ({OVERRIDE: "true"}, [mapped("u:amy:a")], "b c d e f", "does not say who submits"),
        ({}, [mapped("u:amy:a")], "", ""),
        ({"queue-mappings": "g:ops:b,u:bo:c"}, [mapped("u:amy:a,g:ops:b,u:bo:c")], "b", "groups"),
        ({"queue-mappings": "u:%user:%primary_group"}, [mapped("u:amy:a,u:%user:%primary_group")], "b c d e f", "who"),
        ({"queue-mappings": "u:%user:%user"}, [mapped("")], EVERY_LEAF, "does not say who submits"),
        ({}, [mapped("u:amy:${where}")], EVERY_LEAF, "a variable that no file defines"),
        ({}, MISSING_FILE, EVERY_LEAF, "/etc/r.json was not given"),
        ({}, [AddQueue(queue="root.a.b"), *setting("100", "root.a.b", "capacity")], "b", "takes that name too"),
    ],
    ids=["open", "not overridden", "groups", "primary group", "namesakes", "variable", "no file", "ambiguous name"],
)
def test_where_it_cannot_be_told_who_loses_those_who_might_are_asked(keys, edits, asked, reason):
    found = unsure(impact_after(*edits, base=flat(keys)))
    assert found.keys() == {f"root.{name}" for name in asked.split()}
    assert all("cannot tell, since" in why and reason in why for why in found.values())


def test_before_3_4_a_rule_can_take_a_job_that_asks_for_its_users_name():
    base = flat({"root.f.auto-create-child-queue.enabled": "true"}, version="3.3")
    assert unsure(impact_after(mapped("u:b:f.%user"), base=base)).keys() == {"root.b"}


def test_a_queue_that_is_closed_to_the_user_cannot_lose_their_jobs():
    acls = {"root.acl_submit_applications": " ", "root.acl_administer_queue": "yarn", OVERRIDE: "true"}
    acls |= {"root.b.acl_submit_applications": "bo", "root.c.acl_submit_applications": " ops"}
    base = flat(acls, site=Site(set={"yarn.acl.enable": "true"}))
    assert unsure(impact_after(mapped("u:amy:a"), base=base)).keys() == {"root.c"}


@pytest.mark.parametrize("cap", [3, 4], ids=["no job is tried", "one is"])
@pytest.mark.parametrize(("override", "asked"), [("false", "b c default"), ("true", "b c d e f default")])
def test_past_the_cap_all_who_might_lose_are_asked(monkeypatch, cap, override, asked):
    monkeypatch.setattr(rerouted_jobs, "MOST_WORK", cap)
    rules = "u:amy:a,u:bo:b,u:cy:c"
    impact = impact_after(mapped(f"u:%user:a,{rules}"), base=flat({"queue-mappings": rules, OVERRIDE: override}))
    losers = {each.before for each in impact.concerns if each.kind in (ConcernKind.MAY_LOSE, ConcernKind.LOSES_JOBS)}
    assert losers >= {f"root.{name}" for name in asked.split()}
    assert "cannot tell" in unsure(impact)["root.c"]
    assert ("root.f" in losers) == (override == "true")


def test_rules_that_follow_a_rename_are_no_reason_to_ask_others(monkeypatch):
    monkeypatch.setattr(rerouted_jobs, "MOST_WORK", 20)
    base = flat({"queue-mappings": "g:w:a,g:x:b,g:y:c,g:z:a", OVERRIDE: "true"})
    impact = impact_after(MoveQueue(queue="root.a", to="root.n"), mapped("g:w:n,g:x:b,g:y:c,g:z:n"), base=base)
    assert {each.before for each in impact.concerns} == {"root", "root.a"}


def random_rule(chance):
    subject = chance.choice(["user", "user", "group", "application"])
    matches = chance.choice(["a", "b", "x", *(["*"] if subject == "user" else [])])
    policy = chance.choice(["custom", "custom", "user", "primaryGroup", "secondaryGroup", "specified", "reject"])
    rule = {"type": subject, "matches": matches, "policy": policy, "customPlacement": f"root.{chance.choice(NAMES)}"}
    return rule | {"fallbackResult": chance.choice(["skip", "skip", "placeDefault", "reject"])}


def lost_jobs(seed):
    """The queues that the simulator takes a job from, and those whose owners are asked."""
    chance = random.Random(seed)
    rules = [random_rule(chance) for _ in range(4)]
    changed = list(rules)
    at = chance.randrange(4)
    changed[at : at + chance.randrange(2)] = [random_rule(chance) for _ in range(chance.randrange(2))]
    keys = {"mapping-rule-format": "json", OVERRIDE: chance.choice(["true", "false"])}
    old, new = (flat(keys | {"mapping-rule-json": json.dumps({"rules": each})}) for each in (rules, changed))
    simulations, names, losers = [YARN.simulate(old), YARN.simulate(new)], [*"abcx", "other"], set()
    for _ in range(60):
        job = Submission(
            user=chance.choice(names),
            groups=tuple(chance.sample(names, chance.randint(1, 3))),
            application=chance.choice(names),
            queue=chance.choice(["", "", "a", "root.d"]),
        )
        was, now = (each.submit(job).placed for each in simulations)
        if was and was != now:
            losers.add(was)
    return losers, {
        each.before for each in compute_impact(YARN, old, new).concerns if each.kind is not ConcernKind.GAINS
    }


def test_no_queue_loses_a_job_unasked():
    found = {seed: lost_jobs(seed) for seed in (1017, 1039, 1043, 1075, 1079, 1084, 1116, 1171, 1220, 1251)}
    assert all(losers for losers, _ in found.values())
    assert {seed: losers - asked for seed, (losers, asked) in found.items() if losers - asked} == {}


def test_a_number_that_stands_for_no_limit_is_called_that():
    concerns = impact_after(*setting("0", "root.a", "max-parallel-apps"), base=flat()).concerns
    assert "(max-parallel-apps changed from no limit to 0)" in summarize(concerns)
