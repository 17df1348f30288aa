"""A mail server and a webhook's receiver, on loopback."""

import email
import email.policy
import json
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from aiosmtpd.controller import Controller

SECRET = "whsec_" + "dGVzdHMg" * 5
SENDER = "Queues <queues@example.com>"


class Mailbox:
    def __init__(self):
        self.envelopes = []
        # By address, the answer to RCPT TO.
        self.refusals = {}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    @property
    def recipients(self):
        return sorted(address for each in self.envelopes for address in each.rcpt_tos)

    @property
    def messages(self):
        return [email.message_from_bytes(each.content, policy=email.policy.default) for each in self.envelopes]


class _OnAnyPort(Controller):
    def _trigger_server(self):
        self.port = self.server.sockets[0].getsockname()[1]
        super()._trigger_server()


@contextmanager
def mail_server(**options):
    mailbox = Mailbox()
    controller = _OnAnyPort(mailbox, hostname="127.0.0.1", port=0, server_hostname="tests", ready_timeout=60, **options)
    controller.start()
    mailbox.port = controller.port
    try:
        yield mailbox
    finally:
        controller.stop()


class Call(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def payload(self):
        return json.loads(self.body)


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append(Call(self.path, {name.lower(): text for name, text in self.headers.items()}, body))
        self.server.answering.wait()
        with suppress(OSError):
            self.send_response(self.server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@contextmanager
def webhook_receiver(tls=None):
    """It answers with `status`, and hangs while `answering` is cleared."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hook) as server:
        server.calls, server.status, server.answering = [], 204, threading.Event()
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/hook/private-token"
        server.answering.set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()


@contextmanager
def down():
    """A port that is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def silent():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@contextmanager
def dripping():
    """Never silent for long, and never at the end of its first line."""
    done = threading.Event()

    def drip():
        with suppress(OSError), listener.accept()[0] as connection:
            while not done.wait(0.02):
                connection.send(b"2")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        try:
            yield listener.getsockname()[1]
        finally:
            done.set()
