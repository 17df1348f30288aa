import pytest
from django.core.exceptions import PermissionDenied

from queueconf.core.protocols.live import Endpoint
from queueconf.web.apps.live import connection_actions
from queueconf.web.apps.live.models import Connection, connector_of
from queueconf.web.pages.review.live.forms import ConnectionForm
from tests.web.apps.live.standin import standing_in
from tests.web.apps.live.support import LIVE
from tests.web.html import answer, press, text_of

GIVEN = {"addresses": "https://rm1.example.com:8090", "authentication": "simple", "user": "yarn", "timeout": 30}


def form_with(cast, **given):
    """The form alone calls nothing."""
    return ConnectionForm(GIVEN | given, connector_of(cast.cluster), None)


def test_saving_reads_the_cluster_and_is_audited(cast, site_admin):
    with standing_in() as standin:
        given = {"addresses": f" {standin.address.upper()}/\r\n", "user": "yarn"}
        page = press(site_admin, site_admin.get(f"{LIVE}connection/"), "Save and read the cluster", given)
    assert "No difference from revision 1" in text_of(page)
    assert "None is marked" in text_of(page)
    answer(site_admin, press(site_admin, site_admin.get(f"{LIVE}connection/"), "Disconnect"), "Disconnect")
    assert not Connection.objects.exists()
    assert [each.summary for each in cast.cluster.events.filter(action__endswith="connect").order_by("pk")] == [
        f"connected the cluster to {standin.address} (as yarn, time-out 30 s)",
        f"disconnected the cluster from {standin.address}",
    ]


def test_an_admin_of_the_cluster_may_not(cast):
    with pytest.raises(PermissionDenied):
        connection_actions.connect(cast.cluster_admin, cast.cluster, Endpoint(("http://rm1.example.com",)))
    with pytest.raises(PermissionDenied):
        connection_actions.disconnect(cast.cluster_admin, cast.cluster)


@pytest.mark.parametrize(
    "address",
    [
        *("rm1:8088", "file:///etc/passwd", "http://yarn:secret@rm1", "http://rm1/ws/v1/cluster/scheduler-conf/format"),
        *("http://rm1?x=", "http://rm1#", "http://rm1:0", "http://rm1:65536", "http://rm1..x", "http://[1:2]", ","),
        *("http://rm1/a/../b", "http://rm1/a;b", "http://rm1/%2e", "http://rm1//a", "http://rm1/cluster/scheduler"),
        "http://a http://b http://c http://d",
    ],
)
def test_an_address_is_a_scheme_a_host_a_port_and_a_plain_path(cast, address):
    assert list(form_with(cast, addresses=address).errors) == ["addresses"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"user": ""}, "needs a user"),
        ({"user": "a b"}, "needs a user"),
        ({"timeout": 0}, "greater than or equal to 1"),
        ({"authorities": "/etc/ssl/ca.pem"}, "not a set of PEM certificates"),
        ({"authorities": "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"}, "not a set of PEM"),
        ({"authorities": "-----BEGIN PRIVATE KEY-----"}, "must not be stored"),
    ],
)
def test_other_mistakes(cast, given, message):
    assert message in form_with(cast, **given).errors.as_text()


def test_kerberos_needs_no_user(cast):
    form = form_with(cast, authentication="kerberos", user="", addresses="http://[::1]:8088, http://rm_2")
    assert form.is_valid()
    assert form.endpoint == Endpoint(("http://[::1]:8088", "http://rm_2"), kerberos=True)
