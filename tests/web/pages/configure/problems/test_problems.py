"""The problems panel and the Problems page."""

import pytest

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.verdicts import Verdict
from queueconf.evaluation.check_results import CheckResults
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.apps.changes.models import Change
from tests.web.html import link_to, parsed, press, text_of, with_class
from tests.web.samples import xml

PROBLEMS = "/clusters/alpha/latest/problems/"


@pytest.fixture
def hundreds(cast, monkeypatch):
    common = [Finding("common", Severity.WARNING, f"Number {n}.", "root.default", f"key{n}") for n in range(300)]
    rare = Finding("rare", Severity.WARNING, "About nothing in particular.")
    checks = CheckResults.from_findings(Verdict.from_findings([]), [*common, rare])
    monkeypatch.setattr(EvaluatedSpec, "checks", checks)


def listed(page, within=""):
    return parsed(page).xpath(within + with_class("finding"))


def test_the_panel_shows_a_few_of_each_code(hundreds, editor):
    page = editor.get("/clusters/alpha/latest/queues/", {"queue": "root.default"})
    assert len(listed(page, with_class("problems"))) == 4
    assert "Whole configuration About nothing in particular. rare" in text_of(page, with_class("problems"))
    assert link_to(page, "297 more…") == PROBLEMS
    assert "1–50 of 300" in text_of(editor.get(link_to(page, "298 more for this queue…")))


def test_the_list_is_paged_and_narrows_by_code_and_text(hundreds, editor):
    page = editor.get(PROBLEMS)
    assert "1–50 of 301" in text_of(page)
    assert len(listed(editor.get(link_to(page, "rare 1")))) == 1
    assert len(listed(press(editor, page, "Filter", {"find": "KEY29"}))) == 11
    assert "None match" in text_of(editor.get(PROBLEMS, {"code": "rare", "find": "key29"}))


def test_a_fix_of_many_edits_returns_to_the_list_and_undoes_as_one(cast, site_admin):
    paths = ("root.prod.streaming", "root.default", "root.a", "root.b")
    keys = {"root.queues": "prod,users,default,a,b", "root.a.capacity": "0", "root.b.capacity": "0"}
    cluster = cast.other_cluster(xml(keys | {f"{path}.user-limit-facter": "4" for path in paths}))
    page = site_admin.get("/clusters/beta/latest/problems/", {"code": "unread-key"})
    page = press(site_admin, page, text_of(page, with_class("finding") + "//button"))
    assert page.redirect_chain == [("/clusters/beta/changes/1/problems/?code=unread-key", 302)]
    assert [Change.objects.get().content.spec.queues[path].set["user-limit-factor"] for path in paths] == ["4"] * 4
    press(site_admin, page, "Undo")
    assert Change.objects.get().digest == cluster.latest.digest
