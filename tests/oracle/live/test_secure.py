"""A real ResourceManager as it runs in production: with Kerberos, ACLs and only https."""

from contextlib import closing
from dataclasses import replace

import pytest

from queueconf.core.protocols.live import ClusterUnreachable, Endpoint, RequestDeclined
from tests.oracle.live import kdc
from tests.oracle.live.served import RM, Served, at_full_size, needs_java
from tests.oracle.live.support import CONNECTOR, adopt_cluster, conf
from tests.schedulers.yarn.files.samples import xml
from tests.web.apps.live.certificates import issued, openssl
from tests.web.apps.live.support import WITHOUT_STREAMING, pulled, started, worked_on
from tests.web.cast import Cast

pytestmark = [needs_java, at_full_size, pytest.mark.needs("openssl", *kdc.PROGRAMS)]
HTTP, YARN = f"HTTP/127.0.0.1@{kdc.REALM}", f"yarn/127.0.0.1@{kdc.REALM}"


@pytest.fixture
def sign_in(tmp_path, monkeypatch):
    """Sets the process's variables as docs/rollout.md says."""

    def as_principal(name):
        monkeypatch.setenv("KRB5_CLIENT_KTNAME", str(tmp_path / f"{name}.keytab"))
        monkeypatch.setenv("KRB5CCNAME", f"MEMORY:{tmp_path.name}-{name}")

    with kdc.running_kdc(tmp_path, [HTTP, YARN, "queueconf", "guest"]) as configuration:
        monkeypatch.setenv("KRB5_CONFIG", str(configuration))
        yield as_principal


def start_secure(served, folder):
    """Gives the certificate of its authority."""
    authority = issued(folder / "tls")
    openssl(folder / "tls", "pkcs12 -export -in server.pem -inkey server.key -out store -passout pass:for-tests")
    keystore = {"location": str(folder / "tls" / "store"), "type": "pkcs12", "password": "for-tests"}
    core = {
        "hadoop.security.authentication": "kerberos",
        "hadoop.http.filter.initializers": "org.apache.hadoop.security.AuthenticationFilterInitializer",
        "hadoop.http.authentication.type": "kerberos",
        "hadoop.http.authentication.kerberos.principal": HTTP,
        "hadoop.http.authentication.kerberos.keytab": str(folder / "HTTP.keytab"),
    }
    site = {
        "yarn.http.policy": "HTTPS_ONLY",
        "yarn.acl.enable": "true",
        "yarn.admin.acl": "queueconf",
        f"{RM}principal": YARN,
        f"{RM}keytab": str(folder / "yarn.keytab"),
        f"{RM}webapp.rest-csrf.enabled": "true",
    }
    files = {"core-site.xml": core, "ssl-server.xml": {f"ssl.server.keystore.{x}": keystore[x] for x in keystore}}
    files = {name: xml(keys).encode() for name, keys in files.items()}
    served.start(conf(served.version), site | served.store(), files=files)
    return authority


@pytest.mark.parametrize("version", ["3.4", "3.5"])
def test_an_apply_with_kerberos_over_https(db, version, sign_in, tmp_path):
    with closing(Served(version, [f"-Djava.security.krb5.conf={tmp_path / 'krb5.conf'}"])) as served:
        authority = start_secure(served, tmp_path)
        endpoint = Endpoint((served.secure_address,), kerberos=True, authorities=authority, timeout=120)
        sign_in("nobody")
        with pytest.raises(ClusterUnreachable, match="There is no Kerberos ticket for"):
            CONNECTOR.read(endpoint)
        sign_in("guest")
        with pytest.raises(RequestDeclined, match="forbids /scheduler-conf to the server's Kerberos principal"):
            CONNECTOR.read(endpoint)
        sign_in("queueconf")
        with pytest.raises(ClusterUnreachable, match="is not trusted"):
            CONNECTOR.read(replace(endpoint, authorities=""))
        with pytest.raises(RequestDeclined, match="It probably needs Kerberos"):
            CONNECTOR.read(replace(endpoint, kerberos=False, user="queueconf"))

        cast = Cast()
        adopt_cluster(cast, version, served.secure_address, kerberos=True, authorities=authority)
        target = cast.published(WITHOUT_STREAMING).revision
        assert worked_on(started(cast, target)).state == "done"
        standing = pulled(cast)
        assert (standing.deployed, standing.drift.differences) == (target, ())
        assert "root.prod.streaming" not in {each.path for each in standing.reading.queues}
