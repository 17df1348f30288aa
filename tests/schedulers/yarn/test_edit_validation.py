"""Which edits YARN's specs take: site keys, secrets, and keys of queues that come and go."""

import pytest

from queueconf.core.edits import SetChildren, SetSite, SetValue, UnsetValue
from queueconf.core.secrets.secret_search import refuse_new_secrets
from queueconf.core.spec.model import Address, Section, Site
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.oracle.yarn.case import MAIN, Case

ONE = {"root.queues": "a", "root.a.capacity": "${share}"}


def setting(section, name):
    return SetValue(at=Address(section=section, name=name), value="100")


def test_a_site_key_that_the_scheduler_does_not_use_is_not_stored():
    with pytest.raises(InputError, match="not stored"):
        YARN.prepare(Case(ONE).spec(), setting(Section.SITE, "ssl.server.keystore.password"))


@pytest.mark.parametrize("name", ["share", "yarn.acl.enable"])
def test_a_site_key_that_the_scheduler_uses_is_stored(name):
    spec = Case(ONE).spec()
    assert YARN.prepare(spec, setting(Section.SITE, name)).apply(spec).site.set == {name: "100"}


def test_a_stray_key_can_be_cleared_on_the_queue_that_came_to_own_it():
    spec = SetChildren(queue="root", children=("a", "b")).apply(Case(ONE | {"root.b.priority": 3}).spec())
    clear = UnsetValue(at=YARN.resolve(spec).find("root.b").address("priority"))
    assert b"priority" not in YARN.write(YARN.prepare(spec, clear).apply(spec))[MAIN]


def test_a_secret_is_not_stored_even_where_a_value_uses_it():
    spec = Case(ONE | {"root.a.capacity": "${db.password}"}).spec()
    for edit in (setting(Section.SITE, "db.password"), SetSite(site=Site(set={"db.password": "x"}))):
        with pytest.raises(InputError, match=r"token in db\.password"):
            refuse_new_secrets(YARN, spec, [edit])


def on(queue, name):
    return Address(section=Section.QUEUE, queue=queue, name=name)


@pytest.mark.parametrize(
    "edit", [SetValue(at=on("root.gone", "capacity"), value="1"), SetChildren(queue="root.gone", children=("x",))]
)
def test_an_edit_does_not_bring_back_a_removed_queue(edit):
    with pytest.raises(InputError, match=r"root\.gone, but that queue is no longer there"):
        edit.apply(Case(ONE).spec())


def test_the_root_need_not_be_listed():
    spec = Case(ONE).spec().model_copy(update={"queues": {}})
    assert SetValue(at=on("root", "state"), value="STOPPED").apply(spec).queues["root"].set == {"state": "STOPPED"}


def test_an_added_queue_takes_the_strays_that_name_it():
    spec = Case(ONE | {"root.b.priority": 3, "root.b.c.priority": 4, "root.bb.priority": 5}).spec()
    spec = SetChildren(queue="root", children=("a", "b")).apply(spec)
    assert spec.queues["root"].set == {"bb.priority": "5"}
    assert spec.queues["root.b"].set == {"priority": "3", "c.priority": "4"}


def test_an_edit_of_a_stray_reaches_the_queue_that_has_since_been_added():
    spec, at = Case(ONE).spec(), on("root", "a.capacity")
    for edit, expected in ((SetValue(at=at, value="7"), {"capacity": "7"}), (UnsetValue(at=at), {})):
        assert {path: queue.set for path, queue in edit.apply(spec).queues.items()} == {"root": {}, "root.a": expected}
