from queueconf.web.pages.common.template_filters import literal
from tests.web.html import link_to, text_of
from tests.web.samples import setting

QUEUES = "/clusters/alpha/latest/queues/"


def test_a_class_name_wraps_between_its_words():
    assert "Dominant<wbr>Resource<wbr>Calculator" in literal("util.resource.DominantResourceCalculator")


def test_only_a_queue_that_can_be_requested_offers_to_simulate_here(editor):
    assert link_to(editor.get(QUEUES, {"queue": "root.default"}), "Simulate here").endswith("requested=root.default")
    assert "Simulate here" not in text_of(editor.get(QUEUES, {"queue": "root.prod"}))


def test_the_tree_of_a_draft_explains_its_old_figures(cast, editor):
    cast.draft(setting("60", name="capacity"))
    assert "Struck out: revision 1." in text_of(editor.get("/clusters/alpha/changes/1/queues/"))
    assert "Struck out" not in text_of(editor.get(QUEUES))
