"""Sends the sample requests that rules.py lists."""

from queueconf.core.edits import AddLayer
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.api.openapi import openapi_document
from queueconf.web.apps.changes.actions import closing, drafting
from queueconf.web.apps.clusters.actions import import_cluster
from tests.web.api.support import file
from tests.web.samples import setting


def described():
    """Returns the path, method and OpenAPI description of each operation, by its id."""
    paths = openapi_document()["paths"].items()
    return {each["operationId"]: (path, method, each) for path, methods in paths for method, each in methods.items()}


def change_for(cast, call):
    if call.scheduler:
        other = import_cluster(cast.site_admin, "alpha2", SCHEDULERS[call.scheduler].example())
        cast.cluster.grants.update(cluster=other)
        return drafting.start_draft(cast.editor, other, [AddLayer(layer="extra")], seen=other.latest.digest)
    if call.state not in ("behind", "closed"):
        return getattr(cast, call.state)()
    change = cast.draft()
    if call.state == "closed":
        return closing.discard(cast.editor, change, seen=change.digest)
    cast.published(setting("1", name="priority"))
    return change


def make(client, name, call, change, cluster=""):
    url = described()[name][0].format(cluster=cluster or change.cluster.name, revision="latest", change=change.number)
    if call.method == "get":
        return client.get(url, call.query)
    if call.form:
        return client.post(url, call.form | {"files": file("capacity-scheduler.xml", call.form["files"])})
    body = call.body and {key: change.digest if key == "digest" else value for key, value in call.body.items()}
    return client.post(url, body or "", content_type="application/json")
