import pytest

from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.core.simulation.user_growth import GrowthPoint
from queueconf.web.pages.preview.lookups.plot import GrowthPlot
from tests.web.html import parsed, text_of
from tests.web.samples import setting

GROWTH = "/clusters/alpha/{}/simulate/growth/"
BITES = "//*[@id='bites']"


def test_the_first_zero_guarantee_is_marked_with_its_cause(example):
    page = example("growth", groups="interns", count=9)
    assert "user5 is the first who is guaranteed nothing" in text_of(page, BITES)
    assert "leaf-queue-template.capacity" in parsed(page).xpath(BITES + "//a/@href")[0]
    assert "user5 is guaranteed nothing" in text_of(page, "//figure")


def test_a_draft_has_the_base_as_a_second_line(cast, editor):
    draft = cast.draft(setting("3", "root.users", "auto-queue-creation-v2.max-queues"))
    page = editor.get(GROWTH.format(draft.at), {"count": 6})
    assert "3 of 6 users accepted" in text_of(page)
    assert "user4 is the first who is rejected" in text_of(page, BITES)
    assert "On revision 1: no limit bites" in text_of(page, BITES)
    dots = [len(parsed(page).xpath(f"//figure/svg/g[@class='{line}']/circle")) for line in ("now", "earlier")]
    assert dots == [3, 6]


def test_users_of_one_leaf_share_it_and_meet_its_am_limit(example):
    page = example("growth", groups="others", count=300)
    assert "These users share root.default" in text_of(page)
    assert "is the first who has to wait. AM limit" in text_of(page, BITES)
    assert len(parsed(page).xpath("//*[@id='points']/tbody/tr")) < 30


def test_with_nobody_accepted_there_is_a_cause_and_no_plot(example):
    page = example("growth", queue="root.prod.exports", count=3)
    assert "user1 may not submit to root.prod.exports" in text_of(page, BITES)
    assert not parsed(page).xpath("//figure")


@pytest.mark.parametrize("memory", [[0], [1], [4096, 2048, 1000], [2**20, 2**10, 3, 0], [10**14, 1]])
def test_less_memory_is_drawn_lower_and_within_the_axes(memory):
    points = [GrowthPoint(n, n, "q", Resources({MEMORY: amount}), None) for n, amount in enumerate(memory, 1)]
    plot = GrowthPlot(points, [], [], Resources)
    heights = [dot.y for dot in plot.line.dots]
    assert heights == sorted(set(heights))
    assert (plot.y_ticks[0].y, plot.y_ticks[-1].y) == (plot.bottom, plot.top)
    assert plot.top <= heights[0] <= heights[-1] <= plot.bottom
