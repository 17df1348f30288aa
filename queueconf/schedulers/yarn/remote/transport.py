"""Sends one HTTP request to one address.

It goes through requests' adapter and not a session, so no proxy, .netrc or CA bundle of the environment counts, no
cookie is kept and no redirect is followed.
"""

import base64
import ssl
import tempfile
import threading
import time
import tomllib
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

# /scheduler takes about 13 kB for each queue.
MAX_REPLY_BYTES = 200 << 20
_XML = "application/xml"
_CHUNK_BYTES = 1 << 16


class Reply(NamedTuple):
    status: int
    location: str
    body: bytes


def send_request(endpoint: Endpoint, address: str, path: str, body: bytes | None = None) -> Reply:
    """Sends a GET, or a PUT if there is a body.

    It runs in a thread, since a socket's time-out bounds neither the name look-up nor a reply that trickles in.
    """
    result: Future[Reply] = Future()

    def run() -> None:
        try:
            result.set_result(_send(endpoint, address, path, body))
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return result.result(endpoint.timeout)
    except (OSError, HTTPException, urllib3.exceptions.HTTPError) as error:
        raise _explain_failure(error, endpoint, address) from None


def _send(endpoint: Endpoint, address: str, path: str, body: bytes | None) -> Reply:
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
    """Returns the forms in which a reply could repeat the password.

    The header is built here since Knox reads it as UTF-8, and requests would write Latin-1.
    """
    password = _password_for(address, file).encode()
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


def _explain_failure(error: BaseException, endpoint: Endpoint, address: str) -> ClusterUnreachable:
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


def _password_for(address: str, file: Path) -> str:
    """Looks up the password for Basic authentication, as at a Knox gateway.

    Passwords are in a file on the server, each under the whole address that it is for. So none is in the database or a
    backup, and nothing that is typed on a page can send one elsewhere.
    """
    if not address.startswith("https://"):
        raise RequestDeclined(f"{address} would get the password unencrypted. Use https.")
    where = f"{file.name} in the server's data folder"
    missing = f"There is no password for {address}. Add this line to {where}: \"{address}\" = 'PASSWORD'"
    try:
        entries = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise RequestDeclined(missing) from None
    except OSError as error:
        raise RequestDeclined(f"{where} cannot be read: {error.strerror}.") from None
    except ValueError:
        # The parser's own message may quote a part of a password.
        raise RequestDeclined(f"{where} is not TOML in UTF-8. Write each line as \"ADDRESS\" = 'PASSWORD'") from None
    password = {key.rstrip("/"): value for key, value in entries.items()}.get(address)
    if not password or not isinstance(password, str):
        raise RequestDeclined(missing)
    return password
