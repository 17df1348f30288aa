import pytest

from queueconf.schedulers.importing import import_notices
from queueconf.schedulers.yarn.files.daemons import looks_secret
from tests.schedulers.yarn.files.samples import TWO_QUEUES, YARN, exported, file, full, imported, lines, xml

WITH_VARIABLES = full(TWO_QUEUES | {"root.bi.capacity": "${share}"}) | {"share": "${forty}", "forty": "40"}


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
    assert looks_secret(key)


@pytest.mark.parametrize(
    "key", ["secretariat.share", "credentialing.share", "yarn.scheduler.capacity.root.secret.state"]
)
def test_a_name_that_only_resembles_a_secret_costs_nothing(key):
    text = xml(full(TWO_QUEUES | {"root.bi.capacity": f"${{{key}}}"}) | {key: "40"}, "<!-- kept -->")
    spec = imported(text)
    assert (exported(spec), spec.site, import_notices([file(text)], spec)) == (text.encode(), None, [])


@pytest.mark.parametrize("written", [xml, lines])
def test_a_file_that_is_not_kept_whole_still_exports_its_variables(written):
    spec = imported(written(WITH_VARIABLES | {"db.password": "hunter2", "unused": "1"}))
    assert (spec.other, spec.site) == ({"share": "${forty}", "forty": "40"}, None)
    assert not YARN.resolve(imported(exported(spec))).errors()


def test_a_variable_that_the_site_uses_too_is_kept_in_both():
    site = {"yarn.scheduler.minimum-allocation-mb": "${forty}"}
    spec = imported(lines(WITH_VARIABLES | site))
    assert (spec.other["forty"], spec.site.set) == ("40", site | {"forty": "40"})


def test_the_user_is_told_why_a_file_is_not_kept_whole():
    text = xml(WITH_VARIABLES | {"db.password": "hunter2"})
    (notice,) = import_notices([file(text)], imported(text))
    assert notice.startswith("capacity-scheduler.xml is not kept whole, since db.password may be a secret.")


@pytest.mark.parametrize("used", ["db.password", "indirect"])
def test_a_variable_that_looks_secret_is_never_followed(used):
    own = full(TWO_QUEUES | {"root.bi.owner": f"${{{used}}}"})
    more = {"yarn.acl.enable": "true", "indirect": "${db.password}", "db.password": "hunter2"}
    for text, site in ((xml(own), file(xml(more), "site")), (xml(own | more), None), (lines(own | more), None)):
        spec = imported(text, site=site)
        assert "hunter2" not in spec.to_json()
        assert import_notices([file(text)], spec)[-1].startswith("${db.password} is left undefined")
