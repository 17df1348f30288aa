import json

import pytest

from queueconf.core import edits
from queueconf.core.changes.impact import ConcernKind, compute_impact, presentation
from queueconf.core.changes.impact.excerpts import excerpts
from queueconf.core.changes.impact.presentation import Heading
from queueconf.core.changes.impact.queue_comparison import NOT_MODELLED
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, NativeFile, NodeGroup, Scenario, Section, Site, Waiver
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import SCHEDULERS
from tests.core.changes.impact.samples import BASE, YARN, entry, impact_after, moved
from tests.web.samples import at, setting, spec_of, xml

NIGHTLY = edits.SetScenario(scenario=Scenario(name="nightly", submit=Submission(user="etl-bot")))
JSON_RULES = {"mapping-rule-format": "json", "mapping-rule-json-file": "/etc/hadoop/rules.json"}


def rules_file(target, **options):
    rule = {"type": "user", "matches": "*", "policy": "custom", "customPlacement": target}
    return edits.SetFile(file=NativeFile(name="rules.json", text=json.dumps({"rules": [rule]}, **options)))


def test_siblings_lose_through_an_edit_of_another_and_the_largest_loss_is_first():
    weights = {"root.queues": "a,b,c", "root.a.capacity": "1w", "root.b.capacity": "3w", "root.c.capacity": "4w"}
    impact = impact_after(*setting("12w", "root.c", "capacity"), base=spec_of(xml(keys=weights)))
    assert [(row.path, row.loss.figure) for row in impact.rows] == [
        ("root.b", "37.5% → 18.75%"),
        ("root.a", "12.5% → 6.25%"),
        ("root.c", ""),
    ]
    assert entry(impact, "root.a").because == "capacity of root.c"
    assert impact.shares[""]["root"][0][:4] == ("root.a", "a", 0.125, 0.0625)


def test_each_effect_of_two_edits_names_its_own():
    lifetime = setting("60", "root.prod", "maximum-application-lifetime")
    impact = impact_after(
        *lifetime, *setting("50", "root.prod", "capacity"), *setting("20", "root.default", "capacity")
    )
    causes = {each.name: [x.subject for x in each.causes] for each in entry(impact, "root.prod.etl").effects}
    assert causes["maximum-application-lifetime"] == ["maximum-application-lifetime of root.prod"]
    assert causes["absolute-capacity"] == ["capacity of root.prod"]


def test_a_leaf_becomes_a_parent_because_of_its_new_child():
    child = edits.SetChildren(queue="root.default", children=("a",))
    impact = impact_after(child, *setting("100", "root.default.a", "capacity"), *setting("3"))
    assert entry(impact, "root.default").because == "adding root.default.a"


def test_the_end_of_creation_is_traced_among_other_edits():
    impact = impact_after(*setting("false", "root.users", "auto-queue-creation-v2.enabled"), *setting("3"))
    futures = [each for each in presentation.report_entries(impact) if each.heading is Heading.FUTURE]
    assert {each.because for each in futures} == {"auto-queue-creation-v2.enabled of root.users"}


def test_access_moves_below_an_edited_acl():
    closed = {"root.acl_submit_applications": " ", "root.acl_administer_queue": " "}
    impact = impact_after(*setting(" finance", "root.prod", "acl_submit_applications"), base=spec_of(xml(closed)))
    found = entry(impact, "root.prod.etl")
    assert (found.heading, found.because) == (Heading.LOSES, "acl_submit_applications of root.prod")
    assert ["ops" in text for text in moved(found)["who-may-submit"]] == [True, False]


def test_a_template_shows_in_the_queues_that_it_would_make():
    impact = impact_after(*setting("9", "root.users", "auto-queue-creation-v2.leaf-template.maximum-applications"))
    [future] = [each for each in presentation.report_entries(impact) if each.heading is Heading.FUTURE]
    assert moved(future)["maximum-applications"] == ("25", "9")


def test_a_saved_job_moves_even_if_the_change_removes_its_scenario():
    mappings = edits.SetValue(at=Address(section=Section.SETTINGS, name="queue-mappings"), value="u:etl-bot:default")
    [job] = impact_after(mappings, edits.RemoveScenario(name="nightly"), base=NIGHTLY.apply(BASE)).jobs.moved
    assert (job.user, job.before.queue, job.after.queue) == ("etl-bot", "root.prod.etl", "root.default")


@pytest.mark.parametrize(
    "address",
    [
        at("root.prod", "vendor-knob"),
        *(Address(section=x, name="vendor.knob") for x in (Section.SETTINGS, Section.OTHER)),
    ],
)
def test_a_key_that_is_not_modelled_is_an_effect(address):
    [found] = presentation.report_entries(impact_after(edits.SetValue(at=address, value="1")))
    assert [(each.name, each.after, each.note) for each in found.effects] == [(address.name, "1", NOT_MODELLED)]


@pytest.mark.parametrize(
    "edit",
    [
        NIGHTLY,
        edits.Waive(waiver=Waiver(code="unread-key", reason="Known")),
        edits.SetNodes(nodes=(NodeGroup(resources="memory-mb=1048576,vcores=256"),)),
        edits.SetVersion(version="3.5"),
        edits.SetSite(site=Site()),
        edits.SetLive(live=()),
    ],
    ids=lambda edit: edit.op,
)
def test_what_the_checks_rest_on_is_never_no_effect(edit):
    impact = impact_after(edit)
    assert len(impact.premises) == 1
    assert presentation.headline(impact).endswith("what the checks rest on.")


def test_moving_a_value_into_a_preset_has_no_effect():
    impact = impact_after(
        edits.AddPreset(preset="p"),
        edits.SetPresetValue(preset="p", name="user-limit-factor", value="2"),
        edits.UsePresets(queue="root.prod.etl", presets=("p",)),
        edits.UnsetValue(at=at("root.prod.etl", "user-limit-factor")),
    )
    assert presentation.headline(impact) == presentation.NO_EFFECT


def test_a_renamed_queue_carries_its_children():
    impact = impact_after(edits.MoveQueue(queue="root.prod", to="root.main"))
    assert entry(impact, "root.main").tags == ["renamed"]
    assert entry(impact, "root.main.streaming").heading is Heading.CARRIED


def test_a_tree_with_several_roots_and_no_shares_is_told_in_its_own_words():
    mesos, move = SCHEDULERS["mesos"], edits.MoveQueue(queue="analytics", to="data.science")
    impact = compute_impact(mesos, mesos.example(), move.apply(mesos.example()), [move])
    assert [each.label for each in presentation.summary_tiles(impact)] == ["Roles affected", "Roles that lose"]
    assert entry(impact, "data.science").tags == ["renamed"]
    # A framework keeps a role under the old name alive, which takes a part from every other.
    assert {each.because for each in presentation.report_entries(impact)} == {"moving analytics to data.science"}


def test_a_node_that_nobody_lists_goes_because_of_a_key():
    grid = SCHEDULERS["gridengine"]
    step = [*setting("NONE", "short.q", "hostlist"), *setting("7", "short.q", "seq_no")]
    found = entry(compute_impact(grid, grid.example(), edits.apply_edits(grid.example(), step)), "short.q@node01")
    assert (found.tags, found.row.edited, found.because) == (["removed"], False, "hostlist of short.q")


def test_a_changed_rules_file_shows_with_its_rules_and_jobs():
    base = edits.apply_edits(spec_of(xml(JSON_RULES)), [rules_file("root.prod.etl"), NIGHTLY])
    impact = impact_after(rules_file("root.default"), base=base)
    found = presentation.report_entries(impact)
    assert [each.heading for each in found] == [Heading.FILES, Heading.RULES, Heading.RULES, Heading.JOBS]
    assert {each.because for each in found[1:]} == {"the file rules.json"}


def test_a_side_file_shows_even_if_nothing_modelled_moves():
    base = rules_file("root.default").apply(spec_of(xml(JSON_RULES)))
    impacts = [impact_after(rules_file("root.default", indent=indent), base=base) for indent in (1, 2)]
    assert [each.name for each in impacts[0].files] == ["rules.json"]
    assert [(each.after, each.kind) for each in impacts[0].concerns] == [("root", ConcernKind.AFFECTED)]
    assert impacts[0].fingerprint != impacts[1].fingerprint


def test_a_key_in_an_included_file_is_told_once():
    include = '<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="more.xml"/>'
    main = InputFile("capacity-scheduler.xml", xml().replace("<configuration>", include).encode())
    old, new = (
        import_spec([main, InputFile("more.xml", xml(keys={"root.default.priority": text}).encode())]) for text in "12"
    )
    impact = compute_impact(YARN, old, new)
    assert (moved(entry(impact, "root.default"))["priority"], impact.files) == (("1", "2"), ())


def test_long_values_are_cut_to_where_they_differ():
    users = [f"user{number}" for number in range(900)]
    assert excerpts(",".join(users), ",".join(users[:700] + users[701:])) == (
        "… user699,user700,user701,…",
        "… user699,user701,…",
    )
    assert excerpts("\n".join(users), "\n".join([*users, "x"]))[1] == "…\nuser898\nuser899\nx"
