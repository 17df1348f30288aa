import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from queueconf.core.edits import AddQueue, MoveQueue, RemoveQueue
from queueconf.web.apps.changes.actions.publishing import publish
from queueconf.web.apps.changes.actions.reviewing import approve
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import ChangeState
from queueconf.web.apps.policy.actions import add_owner, remove_owner, set_approvals_needed
from queueconf.web.common.refusals import Refused
from tests.web.cast import afresh, client_of, manifest_of
from tests.web.html import answer, parsed, press, text_of
from tests.web.samples import setting, xml

WEIGHTS = {
    "root.queues": "a,b",
    "root.a.capacity": "1w",
    "root.b.capacity": "1w",
    "root.a.queues": "x,y",
    "root.a.x.capacity": "1w",
    "root.a.y.capacity": "1w",
}


@pytest.fixture
def weights(cast):
    """The cast on a cluster of weights, where one edit moves every sibling."""
    old, cast.cluster = cast.cluster, cast.other_cluster(xml(keys=WEIGHTS))
    old.grants.update(cluster=cast.cluster)
    return cast


def subtree_approvals(change):
    return {each.subtree.path: each.subtree.needs_approval for each in ApprovalStatus(change).subtree_approvals}


def through(cast, edits, *approvers):
    change = cast.in_review(edits)
    for each in approvers:
        approve(each, change, seen=change.digest)
    return publish(cast.editor, change, seen=change.digest)


def owners(cast):
    return {(each.path, each.holder) for each in cast.cluster.ownerships.all()}


def test_a_loss_through_a_siblings_edit_needs_the_owner(weights):
    owner = weights.owner("owner1", "root.a.x")
    change = weights.approved(setting("3w", "root.b", "capacity"))
    assert change.state == ChangeState.IN_REVIEW
    with pytest.raises(Refused, match=r"An owner of root\.a\.x must approve, since root\.a\.x loses"):
        publish(weights.editor, change, seen=change.digest)
    assert approve(owner, change, seen=change.digest).state == ChangeState.APPROVED
    approvals = manifest_of(publish(weights.editor, change, seen=change.digest))["approvals"]
    assert [(each["user"], each.get("owns")) for each in approvals] == [("approver1", None), ("owner1", ["root.a.x"])]


def test_a_mere_gain_does_not(weights):
    weights.owner("owner1", "root.a")
    change = weights.approved(setting("0.5w", "root.b", "capacity"))
    assert (subtree_approvals(change), change.state) == ({"root.a": False}, ChangeState.APPROVED)


def test_an_edit_does_even_if_it_is_a_gain_and_so_does_each_enclosing_subtree(weights):
    weights.owner("owner1", "root.a", "root.a.x", "root.b")
    assert subtree_approvals(weights.draft(setting("9", "root.a.x"))) == {"root.a": True, "root.a.x": True}


def test_one_owner_of_a_group_is_enough(weights):
    weights.group.members.add(weights.user("approver2"))
    add_owner(weights.cluster_admin, weights.cluster, "root.a", weights.group)
    assert weights.approved(setting("9", "root.a.x")).state == ChangeState.APPROVED


@pytest.mark.parametrize(
    "edits",
    [
        [MoveQueue(queue="root.a.x", to="root.x")],
        [MoveQueue(queue="root.b", to="root.a.b")],
        [MoveQueue(queue="root.a", to="root.c")],
        [RemoveQueue(queue="root.a")],
        [AddQueue(queue="root.a.z"), *setting("0w", "root.a.z", "capacity")],
    ],
    ids=["moved out", "moved in", "renamed", "removed", "added to"],
)
def test_a_change_cannot_get_round_the_owners_by_reshaping(weights, edits):
    weights.owner("owner1", "root.a")
    assert subtree_approvals(weights.draft(edits)) == {"root.a": True}


def test_owners_follow_a_moved_queue_and_its_subtree(weights):
    owner = weights.owner("owner1", "root.a", "root.a.x")
    through(weights, [MoveQueue(queue="root.a", to="root.b.c")], owner)
    assert owners(weights) == {("root.b.c", "owner1"), ("root.b.c.x", "owner1")}


def test_they_follow_two_queues_that_swap_names(weights):
    first, second = weights.owner("owner1", "root.a.x"), weights.owner("owner2", "root.a.y")
    swap = [MoveQueue(queue=f"root.a.{old}", to=f"root.a.{new}") for old, new in ("xt", "yx", "ty")]
    through(weights, swap, first, second)
    assert owners(weights) == {("root.a.y", "owner1"), ("root.a.x", "owner2")}


def test_they_do_not_inherit_a_queue_that_takes_the_path_of_theirs(weights):
    first, second = weights.owner("owner1", "root.a.x"), weights.owner("owner2", "root.a.y")
    through(weights, [RemoveQueue(queue="root.a.x"), MoveQueue(queue="root.a.y", to="root.a.x")], first, second)
    assert owners(weights) == {("root.a.x", "owner2")}


def test_they_judge_a_change_that_brings_their_queue_back(weights):
    owner = weights.owner("owner1", "root.b")
    through(weights, [RemoveQueue(queue="root.b")], owner)
    assert subtree_approvals(weights.draft([AddQueue(queue="root.b"), *setting("1w", "root.b", "capacity")])) == {
        "root.b": True
    }


def test_an_owner_does_not_approve_their_own_change(weights):
    owner = weights.owner("owner1", "root.a")
    change = weights.in_review(setting("9", "root.a.x"), by=owner)
    with pytest.raises(Refused, match="someone else"):
        approve(owner, change, seen=change.digest)
    add_owner(weights.cluster_admin, weights.cluster, "root.a", weights.viewer)
    said = "No owner can approve: owner1 wrote or edited this. viewer1 lacks the approver role."
    assert said in text_of(client_of(owner).get(change.get_absolute_url()))


def test_ownership_is_checked_again_at_publishing(weights):
    add_owner(weights.cluster_admin, weights.cluster, "root.a", weights.group)
    change = weights.approved(setting("9", "root.a.x"))
    weights.cluster.grants.create(user=weights.approver, role=30)
    weights.group.members.clear()
    with pytest.raises(Refused, match=r"An owner of root\.a must approve"):
        publish(weights.editor, change, seen=change.digest)


def test_the_number_counts_people_and_holds_for_open_changes(cast):
    change = cast.approved()
    set_approvals_needed(cast.cluster_admin, cast.cluster, 2)
    assert afresh(change).state == ChangeState.IN_REVIEW
    with pytest.raises(Refused, match="already"):
        approve(cast.approver, change, seen=change.digest)
    with pytest.raises(Refused, match=r"needs 2 approvals .* and has 1"):
        publish(cast.editor, change, seen=change.digest)
    approve(cast.cluster_admin, change, seen=change.digest)
    assert manifest_of(publish(cast.editor, change, seen=change.digest))["approvals_needed"] == 2


def test_only_an_admin_alters_the_policy(cast):
    ownership = cast.owner("owner1", "root.prod").ownerships.get()
    for attempt in (
        lambda: set_approvals_needed(cast.approver, cast.cluster, 1),
        lambda: add_owner(cast.approver, cast.cluster, "root", cast.approver),
        lambda: remove_owner(cast.approver, ownership),
    ):
        with pytest.raises(PermissionDenied):
            attempt()


def test_the_page_adds_and_removes_owners_and_keeps_what_was_typed(cast, site_admin):
    page = site_admin.get("/clusters/alpha/policy/")
    holder = {"owner-holder": f"user-{cast.viewer.pk}"}
    refused = press(site_admin, page, "Add owner", holder | {"owner-path": "prod"})
    assert "lists no queue prod" in text_of(refused)
    assert parsed(refused).get_element_by_id("id_owner-path").value == "prod"
    page = press(site_admin, page, "Add owner", holder | {"owner-path": "root.prod"})
    assert "root.prod viewer1 cannot approve" in text_of(page)
    assert "No subtree has owners" in text_of(answer(site_admin, press(site_admin, page, "Remove"), "Remove owner"))


def test_a_group_that_owns_a_subtree_is_not_deleted(cast, site_admin):
    add_owner(cast.cluster_admin, cast.cluster, "root.prod", cast.group)
    page = site_admin.post(reverse("delete-group", args=[cast.group.pk]), follow=True)
    assert "owns root.prod on alpha" in text_of(page)
    assert afresh(cast.group)
