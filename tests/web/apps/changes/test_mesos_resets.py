"""A master keeps a role's weight and quota until a call resets them."""

import json

from queueconf.core import bundle, edits
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.web.apps.changes.actions import drafting, publishing
from queueconf.web.apps.clusters.actions import import_cluster
from tests.schedulers.mesos.samples import imported, put, weights
from tests.web.cast import afresh


def test_every_later_bundle_resets_a_role_that_was_published_and_removed(cast):
    admin = cast.site_admin
    cluster = import_cluster(admin, "roles", imported(weights({"eng": 2})))

    def publish(*changes):
        change = drafting.start_draft(admin, afresh(cluster), changes, seen=afresh(cluster).latest.digest)
        return publishing.bypass(admin, change, seen=change.digest, reason="To have a revision")

    publish(edits.AddQueue(queue="ml"), put("ml", "weight", "5"), put("ml", "limits.cpus", "8"))
    for revision, of_eng in ((publish(edits.RemoveQueue(queue="ml")), 2), (publish(put("eng", "weight", "3")), 3)):
        files = bundle.top_level_files(bytes(revision.bundle))
        assert json.loads(files["update-quota.json"])["update_quota"]["quota_configs"] == [{"role": "ml"}]
        sent = json.loads(files["update-weights.json"])["update_weights"]["weight_infos"]
        assert sent == weights({"eng": of_eng, "ml": 1})
        assert import_spec([InputFile(*each) for each in files.items()]).digest() == revision.digest
