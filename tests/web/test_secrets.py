"""Every way by which a file with secrets comes in."""

import pytest

from queueconf.core import specfile
from queueconf.core.edits import AddLayer, SetVariable, apply_edits
from queueconf.core.secret_text import LEFT_OUT
from queueconf.web.clusters.actions import import_cluster
from queueconf.web.clusters.models import Cluster
from tests.web.api.support import Program, file
from tests.web.backup.databases import every_table
from tests.web.html import press, text_of
from tests.web.samples import spec_of, xml

MAIN = "capacity-scheduler.xml"
SECRETS = "<!-- password: hunter2 --><property><name>db_pass</name><value>hunter2</value></property>"
KEPT = f"<!-- password: {LEFT_OUT} --><!-- db_pass {LEFT_OUT} -->"


def edited(beside):
    return xml({"root.default.priority": "1"}).replace("</configuration>", f"{beside}</configuration>")


def by_page(address, button, **fields):
    return lambda _, client: press(
        client, client.get(address), button, fields | {"uploads": file(MAIN, edited(SECRETS))}
    )


def by_api(address, **fields):
    return lambda cast, _: Program(cast.site_admin).upload(address, {MAIN: edited(SECRETS)}, **fields)


WAYS = {
    "import": by_page("/import/", "Import", name="new"),
    "upload": by_page("/clusters/alpha/upload/", "Open a draft", base=1),
    "import by API": by_api("clusters", name="new"),
    "upload by API": by_api("clusters/alpha/uploads", base=1),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_file_is_kept_without_its_secrets_and_the_user_is_told(cast, site_admin, way):
    response = WAYS[way](cast, site_admin)
    assert "Left out what looks like a secret" in response.text
    assert "hunter2" not in response.text + repr(every_table())
    content = (cast.cluster.changes.first() or Cluster.objects.get(name="new").latest).content
    assert content.scheduler.write(content.spec)[MAIN] == edited(KEPT).encode()


def test_a_layer_with_a_secret_from_before_can_still_be_edited(cast, site_admin):
    old = {"db_pass": "older", "bindpw": "older", "share": "1"}
    edits = [AddLayer(layer="site"), SetVariable(layer="site", path=("app",), value=old)]
    cluster = import_cluster(cast.site_admin, "old", apply_edits(spec_of(xml()), edits))
    typed = specfile.to_yaml({"app": old | {"bindpw": "hunter2", "share": "2"}})
    page = site_admin.get("/clusters/old/latest/variables/?layer=site")
    assert "are permanent: app.bindpw." in text_of(press(site_admin, page, "Save layer", {"layer-text": typed}))
    stored = cluster.changes.get().content.spec.layer("site").values
    assert stored == {"app": {"db_pass": "older", "bindpw": LEFT_OUT, "share": "2"}}
