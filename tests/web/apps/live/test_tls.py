from types import SimpleNamespace

import pytest

from queueconf.core.protocols.live import ClusterUnreachable
from tests.web.apps.live.certificates import issued, serving
from tests.web.apps.live.support import read

pytestmark = pytest.mark.needs("openssl")


def test_only_the_bundles_authorities_are_trusted(tmp_path, monkeypatch):
    ours, other = issued(tmp_path / "ours"), issued(tmp_path / "other")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ours" / "ca.pem"))
    with serving(tmp_path / "ours") as standin:
        for authorities in ("", other):
            with pytest.raises(ClusterUnreachable, match="is not trusted: unable to get local issuer certificate"):
                read(standin.address, authorities=authorities)
        assert standin.requests == []
        assert read(standin.address, authorities=other + ours).release == "3.4.2"


def test_the_certificate_must_be_of_that_host(tmp_path):
    authority = issued(tmp_path / "ours", "DNS:rm1.example.com")
    with (
        serving(tmp_path / "ours") as standin,
        pytest.raises(ClusterUnreachable, match="is not trusted: IP address mismatch"),
    ):
        read(standin.address, authorities=authority)


def test_http_to_a_port_that_speaks_https(tmp_path):
    issued(tmp_path / "ours")
    with (
        serving(tmp_path / "ours") as standin,
        pytest.raises(ClusterUnreachable, match="Check the port, and http or https"),
    ):
        read(standin.address.replace("https", "http"))


def test_an_authority_without_a_key_usage_is_trusted_on_every_python(tmp_path, monkeypatch):
    # urllib3 goes by the version when it turns on the strict checks.
    monkeypatch.setattr("urllib3.util.ssl_.sys", SimpleNamespace(version_info=(3, 13)))
    plain, other = issued(tmp_path / "plain", usage=""), issued(tmp_path / "other", usage="")
    with serving(tmp_path / "plain") as standin:
        assert read(standin.address, authorities=plain).release == "3.4.2"
        with pytest.raises(ClusterUnreachable, match="is not trusted"):
            read(standin.address, authorities=other)
