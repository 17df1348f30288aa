"""What rests on something that was not supplied is neither a loss nor a gain."""

import pytest

from queueconf.core.changes.impact import compute_impact, presentation
from queueconf.core.changes.impact.model import ConcernKind
from queueconf.core.changes.impact.text_report import MarkdownReport, TextReport
from queueconf.core.edits import SetValue
from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.spec.model import NodeGroup, Site
from tests.core.changes.impact.samples import YARN, entry, moved
from tests.web.samples import at, spec_of, xml

KEYS = {
    "root.queues": "a,b",
    "root.acl_submit_applications": " ",
    "root.acl_administer_queue": " ",
    "root.a.capacity": "40",
    "root.a.queues": "x",
    "root.a.x.capacity": "100",
    "root.b.capacity": "60",
}
AMOUNTS = dict.fromkeys(("root.a.capacity", "root.a.x.capacity", "root.b.capacity"), "[memory=4096,vcores=2]")
NODES = (NodeGroup(count=10, resources="memory-mb=10240,vcores=10"),)
FAIR = Site(set={"yarn.resourcemanager.scheduler.class": "org.example.FairScheduler"})
RANGER = Site(set={"yarn.acl.enable": "true", "yarn.authorization-provider": "org.example.RangerYarnAuthorizer"})
INCLUDING = '<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="more.xml"/>'


def spec(changes=None, **fields):
    return spec_of(xml(changes, keys=KEYS)).model_copy(update=fields)


def including(changes=None):
    return spec_of(xml(changes, keys=KEYS).replace("<configuration>", INCLUDING))


def losing(impact):
    return {each.after for each in impact.concerns if each.kind is ConcernKind.MAY_LOSE and "cannot tell" in each.why}


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (spec(), spec(AMOUNTS), "the cluster's size was not given"),
        (spec(), spec({"root.a.capacity": "${share}"}), "${share} is unknown"),
        (spec(nodes=NODES), spec({"root.a.capacity": "${share}"}, nodes=NODES), "${share} is unknown"),
        (spec(), including(), "more.xml was not given"),
        (including(), including({"root.a.capacity": "30", "root.b.capacity": "70"}), "more.xml was not given"),
        (spec(), spec(site=FAIR), "the ResourceManager runs another scheduler"),
    ],
)
def test_a_guarantee_that_is_not_known_has_no_direction_and_concerns_its_owners(old, new, why):
    for impact in (compute_impact(YARN, old, new), compute_impact(YARN, new, old)):
        assert presentation.summary_tiles(impact)[1][:4] == ("Largest loss", "Cannot tell", why, False)
        assert not impact.shares
        assert {"root.a", "root.a.x"} <= losing(impact)
        for form in (TextReport(), MarkdownReport()):
            text = "\n".join(form.lines(impact, {}))
            assert "cannot tell, since" in text
            assert not {"▼", "▲"} & set(text)


def test_an_unknown_capacity_is_not_zero_and_leaves_a_siblings_percentage_known():
    impact = compute_impact(YARN, spec(), spec({"root.a.capacity": "${share}", "root.b.capacity": "50"}))
    assert moved(entry(impact, "root.a"))["capacity"] == ("40", "${share}")
    assert moved(entry(impact, "root.a.x"))["maximum-applications"] == ("4000", "unknown")
    assert presentation.summary_tiles(impact)[1][1:3] == ("60% → 50%", "root.b; cannot tell for 2 queues")


def test_an_unknown_weight_leaves_its_siblings_unknown():
    weights = {"root.a.capacity": "1w", "root.b.capacity": "1w"}
    assert "root.b" in losing(compute_impact(YARN, spec(weights), spec(weights | {"root.a.capacity": "${share}"})))


@pytest.mark.parametrize("size", ["32768", "8192", "4096"])
def test_an_assumed_default_of_the_site_is_no_fact(size):
    impact = compute_impact(YARN, spec(), spec({"root.b.maximum-allocation-mb": size}))
    effect = entry(impact, "root.b").effects[0]
    assert (effect.before, effect.after, effect.direction) == ("8192 (assumed)", size, Direction.UNCLEAR)


def test_a_default_of_a_whole_site_is_one_and_so_is_what_both_sides_assume_alike():
    site = Site(whole=True)
    impact = compute_impact(YARN, spec(site=site), spec({"root.b.maximum-allocation-mb": "4096"}, site=site))
    assert entry(impact, "root.b").effects[0].direction is Direction.LOSS
    impact = compute_impact(
        YARN, spec(nodes=NODES), spec({"root.a.capacity": "30", "root.b.capacity": "70"}, nodes=NODES)
    )
    assert not any(row.doubtful for row in impact.rows)


def test_under_another_authorizer_an_acl_does_not_tell_who_may_submit():
    impact = compute_impact(YARN, spec(site=RANGER), spec({"root.a.acl_submit_applications": "ann"}, site=RANGER))
    [effect] = entry(impact, "root.a.x").effects[-1:]
    assert (effect.name, effect.direction) == ("who-may-submit", Direction.UNCLEAR)
    assert "another authorizer" in effect.note


def test_a_job_whose_end_is_no_longer_known_is_not_counted_as_moved():
    example = YARN.example()
    unknown = SetValue(at=at("root.prod", "capacity"), value="${share}").apply(example)
    tile = presentation.summary_tiles(compute_impact(YARN, example, unknown))[2]
    assert (tile.figure, tile.is_loss) == ("Cannot tell", False)


def test_a_creation_that_an_include_may_still_allow_is_no_sure_loss():
    creating = {"root.b.auto-queue-creation-v2.enabled": "true"}
    for new, direction in ((spec(), Direction.LOSS), (including(), Direction.UNCLEAR)):
        effects = [each for row in compute_impact(YARN, spec(creating), new).rows for each in row.effects]
        assert {each.direction for each in effects if each.name == "creation"} == {direction}
