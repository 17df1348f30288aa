import pytest

from tests.web.html import text_of
from tests.web.samples import setting

PAGES = ("user", "room", "growth")


@pytest.mark.parametrize("page", PAGES)
def test_a_viewer_gets_the_form_and_cannot_post(viewer, page):
    url = f"/clusters/alpha/latest/simulate/{page}/"
    assert (viewer.get(url).status_code, viewer.post(url).status_code) == (200, 405)


@pytest.mark.parametrize("page", PAGES)
def test_a_configuration_with_errors_is_not_simulated(cast, editor, page):
    draft = cast.draft(setting("5", name="capacity"))
    response = editor.get(f"/clusters/alpha/{draft.at}/simulate/{page}/", {"user": "u", "queue": "etl", "count": 1})
    assert "would not start" in text_of(response)


@pytest.mark.parametrize(
    ("page", "state", "message"),
    [
        ("user", {"user": "a\tb"}, "invisible character"),
        ("room", {"queue": "nowhere"}, "there is no queue nowhere"),
        ("room", {"queue": "root.prod"}, "root.prod is not a leaf"),
        ("room", {"queue": "root.prod.x"}, "root.prod does not create such queues"),
        ("room", {"queue": "etl", "master": "<b>lots"}, "“<b>lots” is not an amount"),
        ("room", {"queue": "etl", "master": "4,096"}, "without commas"),
        ("room", {"queue": "etl", "master": "fpga=1"}, "no resource fpga"),
        ("room", {"queue": "etl", "container": "2 GiB"}, "how many containers"),
        ("room", {"queue": "etl", "count": "-1"}, "greater than or equal to 0"),
        ("growth", {"count": "2001"}, "less than or equal to 2000"),
    ],
)
def test_bad_input_is_named_and_kept(viewer, page, state, message):
    response = viewer.get(f"/clusters/alpha/latest/simulate/{page}/", state)
    assert message in text_of(response, "//*[@role='alert']")
    assert {name: response.context["form"][name].value() for name in state} == state
