"""Makes the six HTTP calls that queueconf needs of a ResourceManager.

There are no others on purpose. /scheduler-conf/format empties the store, even on a GET. /scheduler-conf/validate puts
the proposed placement rules into force on the live scheduler, as tests/oracle/live shows.
"""

import html
import re
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import urlsplit

from queueconf.core.protocols.live import (
    ClusterError,
    ClusterReading,
    ClusterUnreachable,
    DaemonStatus,
    Endpoint,
    RequestDeclined,
)
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.remote import replies
from queueconf.schedulers.yarn.remote.transport import Reply, send_request
from queueconf.schedulers.yarn.resolve import resourcemanagers

_CONF = "scheduler-conf"
_LONGEST_QUOTE = 600
# In seconds. A standby whose host is down must not hold up every reading for long.
_LONGEST_WAIT_FOR_STANDBY = 10


def read(endpoint: Endpoint) -> ClusterReading:
    """Asks each address in turn. That is how a standby's redirect is followed, and only to a known address."""
    errors: list[ClusterError] = []
    for address in endpoint.addresses:
        try:
            return _read(endpoint, address)
        except ClusterError as error:
            errors.append(error)
    kind = RequestDeclined if any(isinstance(error, RequestDeclined) for error in errors) else ClusterUnreachable
    raise kind(" ".join(dict.fromkeys(map(str, errors))))


def put(endpoint: Endpoint, address: str, payload: str) -> None:
    reply = send_request(endpoint, address, _path(address, _CONF), payload.encode())
    if reply.status == HTTPStatus.BAD_REQUEST:
        raise RequestDeclined(f"The ResourceManager refused it: {_error_text(reply)}")
    _require_ok(reply, endpoint, address, _CONF)


def _read(endpoint: Endpoint, address: str) -> ClusterReading:
    def get(name: str) -> Reply:
        return send_request(endpoint, address, _path(address, name))

    scheduler = _require_ok(get("scheduler"), endpoint, address, "scheduler")
    conf, nodes = get(_CONF), get("nodes")
    has_no_store = conf.status == HTTPStatus.BAD_REQUEST and b"MutableConfScheduler" in conf.body
    try:
        keys = None if has_no_store else _require_ok(conf, endpoint, address, _CONF)
        listed = None if nodes.status >= 500 else _require_ok(nodes, endpoint, address, "nodes")
        info = _require_ok(get("info"), endpoint, address, "info")
        reading = replies.parse_reading(address, scheduler=scheduler, conf=keys, nodes=listed, info=info)
    except InputError as error:
        raise RequestDeclined(f"What {address} answered cannot be used. {error}") from None
    members = tuple(
        replies.parse_member(other, info) if other == address else _read_member(endpoint, other)
        for other in endpoint.addresses
    )
    site = {} if has_no_store else _read_deployment_keys(endpoint, address)
    if replies.has_elector(info) or any(member.role == "standby" for member in members):
        site[resourcemanagers.HA_ENABLED] = "true"
    return reading.model_copy(update={"members": members, "site": site})


def _read_member(endpoint: Endpoint, address: str) -> DaemonStatus:
    """Asks one ResourceManager for its role. /info is the one call that a standby answers itself."""
    brief = replace(endpoint, timeout=min(endpoint.timeout, _LONGEST_WAIT_FOR_STANDBY))
    try:
        reply = send_request(brief, address, _path(address, "info"))
        return replies.parse_member(address, _require_ok(reply, endpoint, address, "info"))
    except (ClusterError, InputError):
        return DaemonStatus(address=address)


def _read_deployment_keys(endpoint: Endpoint, address: str) -> dict[str, str]:
    """Returns {} if /conf is forbidden or out of reach. The revision's site keys then count instead."""
    if _is_api_only(address):
        return {}
    try:
        return replies.deployment_keys(_require_ok(send_request(endpoint, address, "/conf"), endpoint, address, "conf"))
    except (ClusterError, InputError):
        return {}


def _is_api_only(address: str) -> bool:
    """Whether the address already stands for /ws, as Knox's RESOURCEMANAGER service does."""
    return urlsplit(address).path.endswith(("/resourcemanager", "/ws"))


def _path(address: str, name: str) -> str:
    return f"/v1/cluster/{name}" if _is_api_only(address) else f"/ws/v1/cluster/{name}"


def _require_ok(reply: Reply, endpoint: Endpoint, address: str, name: str) -> bytes:
    """Returns the body of a 200. For any other status, raises an error that says what to do."""
    who = "the server's Kerberos principal" if endpoint.kerberos else f"the user {endpoint.user}"
    match reply.status:
        case HTTPStatus.OK:
            return reply.body
        case HTTPStatus.TEMPORARY_REDIRECT if not reply.location:
            raise ClusterUnreachable(f"{address} is a standby, and knows of no active ResourceManager.")
        case HTTPStatus.TEMPORARY_REDIRECT if b"standby" in reply.body:
            active = _origin(reply.location)
            is_known = active in map(_origin, endpoint.addresses)
            unknown = "" if is_known else ", which is not among the cluster's addresses"
            raise ClusterUnreachable(f"{address} is a standby. It points to {active}{unknown}.")
        case status if 300 <= status < 400:
            raise RequestDeclined(f"{address} redirects to {_origin(reply.location)}. That is not followed.")
        case HTTPStatus.UNAUTHORIZED if endpoint.passwords:
            raise RequestDeclined(f"{address} did not accept the password of {endpoint.user}.")
        case HTTPStatus.UNAUTHORIZED if not endpoint.kerberos:
            raise RequestDeclined(
                f"{address} does not take simple authentication. It probably needs Kerberos, or a password."
            )
        case HTTPStatus.UNAUTHORIZED:
            raise RequestDeclined(f"{address} did not accept the Kerberos ticket: {_error_text(reply)}")
        case HTTPStatus.FORBIDDEN:
            advice = " That call needs a member of yarn.admin.acl." if name == _CONF else ""
            raise RequestDeclined(f"{address} forbids /{name} to {who}: {_error_text(reply)}{advice}")
        case status if status >= 500:
            raise ClusterUnreachable(f"{address} failed with status {status} on /{name}: {_error_text(reply)}")
    raise RequestDeclined(
        f"{address} answered {reply.status} on {_path(address, name)}. Check that it is a ResourceManager's web "
        "address. At Knox, that ends in /gateway/TOPOLOGY/resourcemanager."
    )


def _origin(location: str) -> str:
    try:
        parts = urlsplit(location)
    except ValueError:
        return "an invalid address"
    return _printable(f"{parts.scheme}://{parts.netloc}".lower()) if parts.netloc else "another of its pages"


def _error_text(reply: Reply) -> str:
    """Extracts the message from plain text, a RemoteException, or Jetty's error page."""
    text = reply.body[:100_000].decode(errors="replace")
    if marked := re.search(r"<(?:message|title)>([^<]*)", text):
        text = html.unescape(marked[1])
    text = _printable(re.sub(r"^(\w+\.)+\w*Exception: ", "", text.strip()))
    return f"{text.rstrip('.') or 'it gave no reason'}."


def _printable(text: str) -> str:
    line = " ".join("".join(character if character.isprintable() else " " for character in text).split())
    return line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + "…"
