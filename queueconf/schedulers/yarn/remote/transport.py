"""One HTTP request to one address.

It goes through requests' adapter and not a session, so no proxy, .netrc or CA bundle of the environment counts, no
cookie is kept and no redirect is followed.
"""

import base64
import ssl
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import closing
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from queueconf.core.protocols.live import ClusterUnreachable, Endpoint, RequestDeclined
from queueconf.integrations.tls import OwnCaAdapter
from queueconf.schedulers.yarn.remote.passwords import password_for

# /scheduler takes about 13 kB for each queue.
MAX_REPLY_BYTES = 200 << 20
_XML = "application/xml"
_CHUNK_BYTES = 1 << 16


class Reply(NamedTuple):
    status: int
    location: str
    body: bytes


def send_request(endpoint: Endpoint, address: str, path: str, body: bytes | None = None) -> Reply:
    """A PUT if there is a body. A socket's time-out bounds neither a name's look-up nor a reply that trickles."""
    result: Future[Reply] = Future()

    def run() -> None:
        try:
            result.set_result(_exchange(endpoint, address, path, body))
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return result.result(endpoint.timeout)
    except (OSError, HTTPException, urllib3.exceptions.HTTPError) as error:
        raise _explained(error, endpoint, address) from None


def _exchange(endpoint: Endpoint, address: str, path: str, body: bytes | None) -> Reply:
    deadline = time.monotonic() + endpoint.timeout
    request = requests.Request(
        "GET" if body is None else "PUT",
        address + path,
        # Hadoop's CSRF filter, where it is on, asks for this header with any value.
        headers={"Accept": _XML, "Content-Type": _XML, "User-Agent": "queueconf", "X-XSRF-Header": "1"},
        params={} if endpoint.kerberos or endpoint.passwords else {"user.name": endpoint.user},
        data=body,
    ).prepare()
    if endpoint.kerberos:
        _add_ticket(request, address)
    secrets = _add_password(request, endpoint.user, address, endpoint.passwords) if endpoint.passwords else ()
    if time.monotonic() > deadline:
        raise TimeoutError  # The caller has given up, so nothing may be sent any more.
    adapter = OwnCaAdapter() if endpoint.authorities else HTTPAdapter()
    with tempfile.NamedTemporaryFile("w", suffix=".pem") as authorities, closing(adapter):
        print(endpoint.authorities, file=authorities, flush=True)
        verify = authorities.name if endpoint.authorities else True
        with adapter.send(request, stream=True, timeout=endpoint.timeout, verify=verify) as response:
            data = bytearray()
            while chunk := response.raw.read1(_CHUNK_BYTES):
                data += chunk
                if len(data) > MAX_REPLY_BYTES:
                    raise RequestDeclined(
                        f"The reply of {address}{path} is past the limit of {MAX_REPLY_BYTES >> 20} MB."
                    )
                if time.monotonic() > deadline:
                    raise TimeoutError
    if not response.ok:
        # Messages quote an error page, which may repeat the request.
        for secret in secrets:
            data = data.replace(secret, b"(hidden)")
    return Reply(response.status_code, response.headers.get("Location", ""), bytes(data))


def _add_password(request: requests.PreparedRequest, user: str, address: str, file: Path) -> tuple[bytes, ...]:
    """Gives the forms in which the password could come back. Knox reads it as UTF-8, and requests writes Latin-1."""
    password = password_for(address, file).encode()
    token = base64.b64encode(f"{user}:".encode() + password)
    request.headers["Authorization"] = f"Basic {token.decode()}"
    return token, password


def _add_ticket(request: requests.PreparedRequest, address: str) -> None:
    try:
        from requests_gssapi import HTTPSPNEGOAuth
    except ImportError:
        raise RequestDeclined(
            "Kerberos needs an extra that this server lacks: pip install 'queueconf[kerberos]'"
        ) from None
    try:
        # Its opportunistic mode would only log why there is no ticket, and send the request without one.
        ticket = HTTPSPNEGOAuth().generate_request_header(None, urlsplit(address).hostname, is_preemptive=True)
    except requests.RequestException as error:
        raise ClusterUnreachable(
            f"There is no Kerberos ticket for {address}. Check the server's KRB5_CLIENT_KTNAME, and that the "
            f"address has the host name of the HTTP principal. Kerberos says: {error}"
        ) from None
    request.headers["Authorization"] = ticket


def _explained(error: BaseException, endpoint: Endpoint, address: str) -> ClusterUnreachable:
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    if isinstance(error, TimeoutError):
        return ClusterUnreachable(f"{address} did not answer within the time-out of {endpoint.timeout:g} s.")
    if isinstance(error, ssl.SSLCertVerificationError):
        return ClusterUnreachable(
            f"The certificate of {address} is not trusted: {error.verify_message.rstrip('.')}. "
            "Check the address and the CA bundle."
        )
    if isinstance(error, ssl.SSLError):
        return ClusterUnreachable(f"TLS with {address} failed ({error.reason}). Check that this port speaks https.")
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ConnectionResetError):
        return ClusterUnreachable(f"{address} cannot be reached: {error.strerror}.")
    return ClusterUnreachable(f"{address} broke off, or does not speak HTTP. Check the port, and http or https.")
