"""An import stores no secrets."""

import pytest

from queueconf.core.protocols.live import ClusterReading
from queueconf.core.text.inputs import InputError
from queueconf.core.text.secret_text import MAX_HINTS, has_too_many_hints
from queueconf.schedulers.importing import import_notices
from queueconf.schedulers.yarn.files.daemon_files import is_secret_key
from queueconf.schedulers.yarn.keys import PREFIX
from queueconf.schedulers.yarn.remote.adoption import adopt_reading
from queueconf.schedulers.yarn.remote.api_rollout import plan_requests
from queueconf.schedulers.yarn.remote.drift import find_drift
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from tests.schedulers.yarn.files.samples import TWO_QUEUES, YARN, exported, file, full, imported, lines, xml

WITH_VARIABLES = full(TWO_QUEUES | {"root.bi.capacity": "${share}"}) | {"share": "${forty}", "forty": "40"}
OF_DAEMONS = {f"dfs.key{number}": "1" for number in range(5)}


@pytest.mark.parametrize(
    "key",
    [
        "ssl.server.keystore.keypassword",
        "javax.jdo.option.ConnectionPassword",
        "fs.s3.awsSecretAccessKey",
        "fs.s3a.access.key",
        "client.secretValue",
        "env.DB_PASSWD",
        "a.credentials",
        "fs.s3a.session.token",
        "yarn.resourcemanager.zk-auth",
    ],
)
def test_a_secret_is_known_by_its_name(key):
    assert is_secret_key(key, "")


@pytest.mark.parametrize(
    "key", ["secretariat.share", "credentialing.share", "yarn.scheduler.capacity.root.secret.state"]
)
def test_a_name_that_only_resembles_a_secret_costs_nothing(key):
    text = xml(full(TWO_QUEUES | {"root.bi.capacity": f"${{{key}}}"}) | {key: "40"}, "<!-- kept -->")
    spec = imported(text)
    assert (exported(spec), spec.site, import_notices([file(text)], spec)) == (text.encode(), None, [])


@pytest.mark.parametrize("written", [xml, lines])
def test_a_file_that_is_not_kept_whole_still_exports_its_variables(written):
    spec = imported(written(WITH_VARIABLES | OF_DAEMONS | {"db.password": "hunter2", "unused": "1"}))
    assert (spec.other, spec.site) == ({"share": "${forty}", "forty": "40"}, None)
    assert not YARN.resolve(imported(exported(spec))).errors()


def test_a_variable_that_the_site_uses_too_is_kept_in_both():
    site = {"yarn.scheduler.minimum-allocation-mb": "${forty}"}
    spec = imported(lines(WITH_VARIABLES | site))
    assert (spec.other["forty"], spec.site.set) == ("40", site | {"forty": "40"})


def test_the_user_is_told_why_a_file_is_not_kept_whole():
    text = xml(WITH_VARIABLES | OF_DAEMONS)
    (notice,) = import_notices([file(text)], imported(text))
    assert "not kept whole" in notice
    assert "daemons" in notice


@pytest.mark.parametrize("used", ["secret", "indirect"])
@pytest.mark.parametrize(
    ("name", "value"), [("db.password", "hunter2"), ("bindpw", "hunter2"), ("url", "x://a:hunter2@b")]
)
def test_a_variable_that_looks_secret_is_never_followed(used, name, value):
    own = full(TWO_QUEUES | {"root.bi.owner": "${" + used.replace("secret", name) + "}"})
    more = {"yarn.acl.enable": "true", "indirect": f"${{{name}}}", name: value}
    site = file(xml(more), "site")
    spec = imported(xml(own), site=site)
    assert "hunter2" not in spec.to_json()
    assert import_notices([file(xml(own))], spec, [site])[-1].startswith(f"${{{name}}} is left undefined")
    # In the scheduler's own file, the export would lack it.
    for written in (xml, lines):
        with pytest.raises(InputError, match=f"{name} may be a secret, and cannot be left out"):
            imported(written(own | more))


def test_no_key_that_the_scheduler_reads_is_taken_for_a_secret():
    names = [f"{PREFIX}root.password.{row.name}" for row in PROPERTIES] + list(SCHEDULER_WIDE)
    assert len(names) > 50
    assert [name for name in names if is_secret_key(name, "hunter2hunter2")] == []


# What was written, and what is kept of it.
BESIDE_THE_QUEUES = {
    "<!-- LDAP password: hunter2 -->": "<!-- LDAP password: (secret left out) -->",
    "<!-- jdbc:x://db?password=hunter2&user=a\n-->": "<!-- jdbc:x://db?password=(secret left out)\n-->",
    "<!--<property><name>bindpw</name><value>hunter2</value></property>-->": (
        "<!--<property><name>bindpw</name><value>(secret left out)</value></property>-->"
    ),
    "<property><name>a</name><value>1<!--pwd=hunter2--></value><source>ftp://u:hunter2@h</source></property>": (
        "<property><name>a</name><value>1<!--pwd=(secret left out)--></value>"
        "<source>ftp://u:(secret left out)@h</source></property>"
    ),
    "<property><name>a</name><description><![CDATA[db_pass=hunter2]]></description></property>": (
        "<property><name>a</name><description><![CDATA[db_pass=(secret left out)]]></description></property>"
    ),
    "<property>\r\n<name>db_pass</name><value>hunter2</value></property>": "<!-- db_pass (secret left out) -->\r\n",
    '<!-- é --><property name="x--pw" value="hunter2"/>': "<!-- é --><!-- x -pw (secret left out) -->",
    f"<property><name>{PREFIX}root.bi.password</name><value>hunter2</value></property>": (
        f"<!-- {PREFIX}root.bi.password (secret left out) -->"
    ),
}


@pytest.mark.parametrize("written", BESIDE_THE_QUEUES)
def test_only_the_secret_goes_from_a_file_and_the_user_is_told(written):
    text, expected = (xml(full(TWO_QUEUES), each) for each in (written, BESIDE_THE_QUEUES[written]))
    spec = imported(text)
    assert exported(spec) == expected.encode()
    assert "hunter2" not in spec.to_json()
    (notice,) = import_notices([file(text)], spec)
    assert notice.startswith("Left out what looks like a secret")
    assert import_notices([file(expected)], imported(expected)) == []


@pytest.mark.parametrize("written", [xml, lines])
def test_a_secret_that_the_scheduler_would_read_is_refused_and_not_quoted(written):
    with pytest.raises(InputError, match="seems to be a password") as refusal:
        imported(written(full(TWO_QUEUES | {"root.bi.acl_submit_applications": "ldap://a:hunter2@b"})))
    assert "hunter2" not in str(refusal.value)


def test_a_secret_in_an_old_revision_is_no_drift_and_is_not_applied():
    old = imported(xml(full(TWO_QUEUES))).model_copy(update={"other": {"db_pass": "hunter2"}})
    reading = ClusterReading(address="rm", release="3.4.1", queues=(), keys=full(TWO_QUEUES))
    found = find_drift(old, reading)
    assert (found.differences, found.not_compared) == ((), ("db_pass",))
    with pytest.raises(InputError, match="db_pass may be a secret"):
        plan_requests(YARN, old, old, reading)


def test_adopting_drift_keeps_a_stored_secret_that_no_reading_shows():
    old = imported(xml(full(TWO_QUEUES))).model_copy(update={"other": {"db_pass": "hunter2", "gone": "1"}})
    reading = ClusterReading(
        address="rm", release="3.4.1", queues=(), keys=full(TWO_QUEUES | {"root.bi.priority": "3"})
    )
    spec, (note,) = adopt_reading(YARN, old, reading)
    assert (spec.other, spec.queues["root.bi"].set["priority"]) == ({"db_pass": "hunter2"}, "3")
    assert note.endswith("never read back: db_pass.")


@pytest.mark.parametrize(("hint", "encoding"), [("key=", "utf-8"), ("key=", "utf-16"), ("://a:", "utf-8")])
def test_a_file_that_would_take_too_long_to_search_is_refused(hint, encoding):
    text = xml(full(TWO_QUEUES), f"<!-- {hint * (MAX_HINTS + 1)} -->")
    with pytest.raises(InputError, match="past the limit of 200,000 URLs and words"):
        imported(text.encode(encoding))
    assert not has_too_many_hints(("<name>root.credit.a.capacity</name>" * (MAX_HINTS + 1)).encode(encoding))
