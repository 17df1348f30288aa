"""A verdict with a condition, or none at all, is never green and never blocks."""

import pytest

from queueconf.core.edits import SetValue
from queueconf.core.spec.model import Address, Section
from tests.web.html import parsed, press, text_of
from tests.web.samples import setting

REVIEW = "/clusters/alpha/changes/1/"
VERDICT = "//*[@id='verdict']"
FAIR = SetValue(at=Address(section=Section.SITE, name="yarn.resourcemanager.scheduler.class"), value="a.FairScheduler")


@pytest.mark.parametrize(
    ("edits", "says"),
    [
        (
            setting("32768", name="maximum-allocation-mb"),
            "YARN 3.4 would start with this, provided that yarn-site.xml allows containers of 32 GiB.",
        ),
        ([FAIR], "Cannot tell whether YARN 3.4 would start with this."),
    ],
)
def test_it_is_said_and_the_change_can_be_published(cast, editor, edits, says):
    cast.approved(edits)
    assert not parsed(editor.get(REVIEW + "queues/")).xpath(f"{VERDICT}//*[contains(@class, 'green')]")
    page = editor.get(REVIEW)
    assert f"warning {says}" in text_of(page, "//*[@id='checks']")
    press(editor, page, "Publish")
    assert cast.latest.number == 2


def test_a_refresh_that_is_not_modelled(cast, editor):
    cast.draft([SetValue(at=Address(section=Section.SETTINGS, name="legacy-queue-mode.enabled"), value="false")])
    assert "✓ YARN would start with this ? refresh: cannot tell" in text_of(editor.get(REVIEW + "queues/"), VERDICT)
    assert "only in part" in text_of(editor.get(REVIEW + "problems/"), "//*[@id='refresh']")
