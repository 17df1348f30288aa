"""Tokens and approvals count only while single sign-on keeps vouching for their owner."""

from datetime import timedelta

import pytest
from django.db.models import F

from queueconf.web.apps.accounts.identity import PROXY_ISSUER, Identity
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.actions import publishing, reviewing
from queueconf.web.apps.changes.actions.shared import update_approval_state
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.people.identities import sign_in_identity
from queueconf.web.apps.people.users import end_hold
from queueconf.web.apps.policy.actions import set_approvals_needed
from queueconf.web.common.refusals import Refused
from tests.web.api.support import FIRST_CHANGE, Program, error_of
from tests.web.cast import afresh, client_of, manifest_of
from tests.web.html import text_of

ABSENT = "analyst1 has not used single sign-on for 30 days"


def through_proxy(groups=("staff",)):
    return sign_in_identity(Identity(PROXY_ISSUER, "analyst1", "analyst1", list(groups)))


def let_pass(**time):
    User.objects.update(vouched_at=F("vouched_at") - timedelta(**time))


@pytest.fixture(params=["provider", "proxy"])
def sign_in(request, cast):
    if request.param == "provider":
        return request.getfixturevalue("arrive")
    return through_proxy


@pytest.fixture
def analyst(sign_in, cast):
    sign_in()
    user = User.objects.get(username="analyst1")
    cast.cluster.grants.create(user=user, role=Role.APPROVER)
    return user


def test_a_token_lapses_however_much_it_is_used_and_a_sign_in_revives_it(cast, analyst, sign_in, site_admin):
    program, with_password = Program(analyst), Program(cast.editor)
    assert program.read("token")["lapses_at"].startswith(str((analyst.vouched_at + timedelta(days=30)).date()))
    assert "not signed in for 30 days" in text_of(client_of(analyst).get("/tokens/"), "//*[@id='lapse']")
    let_pass(days=29, hours=23)
    program.read("token")
    let_pass(hours=1)
    said = error_of(program.get("token"), 401, "unauthenticated")
    assert f"lapsed, since {ABSENT}" in said
    assert "once analyst1 signs in" in said
    for page in (site_admin.get("/people/"), site_admin.get("/tokens/all/")):
        assert "lapsed" in text_of(page, "//tr[contains(., 'analyst1')]")
        assert "again once they sign in" in text_of(page)
    assert with_password.read("token")["lapses_at"] is None
    sign_in()
    assert program.read("token")["user"] == "analyst1"


def test_an_approval_lapses_and_a_sign_in_revives_it(cast, analyst, sign_in, editor):
    change, program = cast.in_review(), Program(cast.editor)
    reviewing.approve(analyst, change, seen=change.digest)
    let_pass(days=30)
    why = f"The approval of analyst1 has lapsed, since {ABSENT}. It counts again once they sign in."
    assert why in text_of(editor.get(change.get_absolute_url()), "//*[@id='approvals']")
    shown = program.read(FIRST_CHANGE)
    assert (shown["state"], shown["approvals"], why in str(shown)) == ("in-review", [], True)
    with pytest.raises(Refused, match="has lapsed"):
        publishing.publish(cast.editor, change, seen=change.digest)
    update_approval_state(afresh(change))
    sign_in()
    assert program.read(FIRST_CHANGE)["state"] == "approved"
    revision = publishing.publish(cast.editor, change, seen=change.digest)
    assert [each["user"] for each in manifest_of(revision)["approvals"]] == ["analyst1"]


def test_one_person_is_one_approval(cast, analyst, sign_in):
    set_approvals_needed(cast.cluster_admin, cast.cluster, 2)
    change = cast.in_review()
    reviewing.approve(analyst, change, seen=change.digest)
    let_pass(days=30)
    with pytest.raises(Refused, match="approved this change already"):
        reviewing.approve(analyst, change, seen=change.digest)
    change.approvals.create(user=analyst, digest=change.digest)
    sign_in()
    with pytest.raises(Refused, match="and has 1"):
        publishing.publish(cast.editor, change, seen=change.digest)


def test_an_approval_does_not_count_while_its_account_is_on_hold(cast):
    change = cast.approved()
    cast.approver.is_on_hold = True
    cast.approver.save()
    with pytest.raises(Refused, match="approver1 is on hold"):
        publishing.publish(cast.editor, change, seen=change.digest)
    end_hold(cast.site_admin, users=[cast.approver])
    assert publishing.publish(cast.editor, change, seen=change.digest).approved


def test_being_turned_away_is_no_vouching_and_ends_it_at_once(cast, settings):
    settings.REQUIRED_GROUP = "staff"
    program = Program(through_proxy())
    with pytest.raises(Refused, match="not in the group staff"):
        through_proxy(groups=[])
    assert "single sign-on turned analyst1 away" in error_of(program.get("token"), 401, "unauthenticated")
    through_proxy()
    assert program.read("token")["user"] == "analyst1"


def test_the_time_can_be_set(cast, settings):
    settings.LAPSE_DAYS = 1
    user = through_proxy()
    let_pass(days=1)
    assert afresh(user).lapse_reason.endswith("for 1 day")
