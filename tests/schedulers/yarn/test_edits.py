import pytest

from queueconf.core.edits import SetChildren, SetValue, UnsetValue
from queueconf.core.inputs import InputError
from queueconf.core.spec import Address, Section
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.oracle.yarn.case import MAIN, Case

ONE = {"root.queues": "a", "root.a.capacity": "${share}"}


def setting(section, name):
    return SetValue(at=Address(section=section, name=name), value="100")


@pytest.mark.parametrize("section", [Section.SITE, Section.OTHER])
def test_a_password_is_not_stored(section):
    with pytest.raises(InputError, match="not stored"):
        YARN.prepare(Case(ONE).spec(), setting(section, "ssl.server.keystore.password"))


@pytest.mark.parametrize("name", ["share", "yarn.acl.enable"])
def test_a_site_key_that_the_scheduler_uses_is_stored(name):
    spec = Case(ONE).spec()
    assert YARN.prepare(spec, setting(Section.SITE, name)).apply(spec).site.set == {name: "100"}


def test_a_stray_key_can_be_cleared_on_the_queue_that_came_to_own_it():
    spec = SetChildren(queue="root", children=("a", "b")).apply(Case(ONE | {"root.b.priority": 3}).spec())
    clear = UnsetValue(at=YARN.resolve(spec).find("root.b").address("priority"))
    assert b"priority" not in YARN.write(YARN.prepare(spec, clear).apply(spec))[MAIN]
