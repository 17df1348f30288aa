"""Lists the role and scope that each API operation needs, with a request that it should accept."""

from typing import NamedTuple

from tests.web.api.support import setting
from tests.web.rules import Rule
from tests.web.samples import xml

TOKEN_PAGES = {
    "tokens": Rule("outsider", "outsider", data={"name": "ci", "days": 30}),
    "all-tokens": Rule("site_admin", None),
    # The token is that of a user who has none of these roles.
    "revoke-token": Rule(None, "site_admin", ("api_token",)),
    "api-reference": Rule("outsider", None),
    "openapi": Rule("anonymous", None),
}


class Call(NamedTuple):
    method: str
    least: str
    scope: str = "read"
    query: dict | None = None
    # The change's digest is added to one that has the key.
    body: dict | None = None
    form: dict | None = None
    # What the change must be, for the call to succeed.
    state: str = "in_review"
    but_not: str = ""
    scheduler: str = ""


SEEN = {"digest": ""}
READ = Call("get", "viewer")
_OF_CONTENT = {
    **dict.fromkeys(("list_{}_queues", "get_{}_settings", "list_{}_findings"), READ),
    **dict.fromkeys(("list_{}_edits", "list_{}_effects", "get_{}_diff"), READ),
    **dict.fromkeys(("download_{}_bundle", "download_{}_spec", "list_{}_files"), READ),
    "get_{}_queue": READ._replace(query={"path": "root.prod"}),
    "explain_{}_value": READ._replace(query={"queue": "root.prod", "name": "capacity"}),
    "download_{}_file": READ._replace(query={"name": "capacity-scheduler.xml"}),
    "simulate_{}": Call("post", "viewer", body={"submissions": [{"user": "u1"}]}),
    "get_{}_question": READ._replace(scheduler="mesos"),
    "rehearse_{}": Call("post", "viewer", body={"given": {"role": "new"}}, scheduler="mesos"),
}
OPERATIONS = {
    **{name.format(noun): call for name, call in _OF_CONTENT.items() for noun in ("revision", "change")},
    **dict.fromkeys(("get_token", "list_clusters"), Call("get", "outsider")),
    **dict.fromkeys(("get_cluster", "list_revisions", "get_revision"), READ),
    **dict.fromkeys(("list_changes", "get_change", "list_conflicts", "list_comments"), READ),
    "create_cluster": Call("post", "site_admin", "import", form={"name": "new", "files": xml()}),
    "mark_deployed": Call("post", "cluster_admin", "deploy"),
    "create_change": Call("post", "editor", "propose", body={"edits": [setting("4")]}),
    "upload_change": Call("post", "editor", "propose", form={"files": xml({"root.default.priority": "1"})}),
    "edit_change": Call("post", "editor", "propose", body=SEEN | {"edits": [setting("4")]}),
    "rebase_change": Call("post", "editor", "propose", body=SEEN | {"onto": 2}, state="behind"),
    # The editor is the author.
    "close_change": Call("post", "editor", "propose", body=SEEN, but_not="approver"),
    "reopen_change": Call("post", "editor", "propose", state="closed", but_not="approver"),
    "request_review": Call("post", "editor", "propose", body=SEEN, state="draft"),
    "approve_change": Call("post", "approver", "approve", body=SEEN),
    "request_changes": Call("post", "approver", "approve", body=SEEN | {"comment": "No."}),
    "publish_change": Call("post", "editor", "publish", body=SEEN, state="approved"),
    "add_comment": Call("post", "viewer", "comment", body={"text": "Why?"}),
}
