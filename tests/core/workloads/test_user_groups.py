import pytest

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.workloads.user_groups import read_user_groups

GROUP = "staff:x:50:u1,u2\nfinance:x:60:\nu2:x:1002:\ndomain users:*:70:u1\n"
PASSWD = "u1:x:1001:60:User One,,,:/home/u1:/bin/sh\nu3:x:1003:50::/:\n"


def read(text):
    return read_user_groups(InputFile("groups", text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        'user,groups\nu1,"finance,staff"\nu2,\n',
        "\ufeffUser;Group\r\nu1;finance\r\nu2;\r\nu1;staff\r\nu1;finance\r\n",
        "groups\tuser\nfinance,staff\tu1\n\tu2\n",
    ],
)
def test_a_table_gives_the_groups_in_its_order(text):
    assert read(text) == ({"u1": ("finance", "staff"), "u2": ()}, set(), ())


def test_getent_group_alone_leaves_the_primary_group_assumed():
    assert read(GROUP) == ({"u1": ("staff", "domain users"), "u2": ("u2", "staff")}, {"u1", "u2"}, ())


@pytest.mark.parametrize("text", [GROUP + PASSWD, f"\ufeff# host1\n{PASSWD}\n{GROUP}".replace("\n", "\r\n")])
def test_getent_passwd_settles_the_primary_group(text):
    groups = {"u1": ("finance", "staff", "domain users"), "u2": ("u2", "staff"), "u3": ("staff",)}
    assert read(text) == (groups, {"u2"}, ())


def test_a_primary_group_that_is_not_listed_is_flagged():
    assert read("staff:x:50:u1\nu1:x:1:99::/:\nu2:x:2:99::/:\n") == ({"u1": ("staff",), "u2": ()}, {"u1", "u2"}, ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "is empty"),
        ("u1,staff\n", "Start the list with: user,groups$"),
        ("user,groups\n", "names no users"),
        ("user,groups\nu1,a,b\n", "line 2: This row has a cell with no heading"),
        ("user,team\nu1,a\n", "under “team”, name that column groups"),
        ("user,groups\n,a\n", "line 2: This row has no user"),
        ("user,groups\nu\x001,a\n", "invisible character"),
        (f"user\n{'u' * 257}\n", "limit of 256"),
        ("$ getent group\n" + GROUP, "line 1: This is not a line of getent"),
        (PASSWD, "Add the lines of getent group"),
    ],
)
def test_a_mistake_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("queueconf.core.workloads.user_groups.MAX_USERS", 1)
    with pytest.raises(InputError, match="limit of 1 users"):
        read(GROUP)


def test_a_directory_export_is_read_with_notes():
    found = read("Username,Full name,Member of\nu1,User One,Domain Users\nu1,User One,bi\nu2,User Two,Domain Users\n")
    assert found.groups == {"u1": ("Domain Users", "bi"), "u2": ("Domain Users",)}
    ignored, spaced = found.notes
    assert "“Full name” is ignored" in ignored
    assert "“Domain Users”" in spaced
