"""yarn-site.xml and the files beside it, on the pages that take them."""

from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Cluster
from tests.web.html import press, text_of
from tests.web.samples import site_xml, xml

ACLS, TYPES = {"yarn.acl.enable": "true"}, {"yarn.resource-types": "yarn.io/gpu"}
GROUPS = {"hadoop.user.group.static.mapping.overrides": "ann=ops", "ldap.bind.password": "not-to-be-kept"}
NOTE = "It fixes some users' groups"


def upload(name, values):
    return SimpleUploadedFile(name, site_xml(values).encode())


def test_the_import_page_takes_all_three(site_admin):
    site = [upload("yarn-site.xml", ACLS), upload("resource-types.xml", TYPES), upload("core-site.xml", GROUPS)]
    page = press(site_admin, site_admin.get("/import/"), "Import", {"name": "beta", "pasted": xml(), "site": site})
    assert Cluster.objects.get(name="beta").latest.content.spec.site.set == ACLS | TYPES
    assert NOTE in text_of(page)


def test_in_settings_one_file_does_not_wipe_out_another(editor):
    page = editor.get("/clusters/alpha/latest/settings/")
    for name, values in (("resource-types.xml", TYPES), ("yarn-site.xml", ACLS), ("core-site.xml", GROUPS)):
        page = press(editor, page, "Read into draft", {"site-file": upload(name, values)})
    assert Change.objects.get().content.spec.site.set == ACLS | TYPES
    assert NOTE in text_of(page)


def test_settings_asks_for_a_file(editor):
    assert "Choose a file." in text_of(press(editor, editor.get("/clusters/alpha/latest/settings/"), "Read into draft"))
    assert not Change.objects.exists()
