"""oidc-provider-mock, which is built on Authlib, on loopback. A test can spoil its replies."""

import re
import threading
from contextlib import contextmanager
from urllib.parse import quote

import flask
import jwt
import oidc_provider_mock
import requests
from cryptography.hazmat.primitives.asymmetric import ec
from werkzeug.serving import make_server

from queueconf.integrations.tls import OwnCaAdapter

DISCOVERY, KEYS, TOKEN, USER_INFO = "/.well-known/openid-configuration", "/jwks", "/oauth2/token", "/userinfo"


class OpenIdProvider:
    def __init__(self, app, issuer):
        self.issuer = issuer
        self.verify, self.session = True, requests.Session()
        self.session.mount("https://", OwnCaAdapter())
        # By path: a function from the JSON of the true reply to other JSON, or to a whole response.
        self.spoilers = {}
        # By path: the latest request's form, and its reply.
        self.forms, self.replies = {}, {}
        app.after_request(self._answer)
        # Or a browser reports its absence as an error, at a time of its own.
        app.add_url_rule("/favicon.ico", "icon", lambda: ("", 204))

    def register(self, callback, method="client_secret_basic"):
        wanted = {"redirect_uris": [callback], "token_endpoint_auth_method": method}
        client = self.session.post(f"{self.issuer}/oauth2/clients", json=wanted, verify=self.verify).json()
        return client["client_id"], client["client_secret"]

    def describe(self, subject, **claims):
        self.session.put(f"{self.issuer}/users/{quote(subject)}", json=claims, verify=self.verify).raise_for_status()

    def answer(self, address, **form):
        """Where the provider sends a browser that fills in its page."""
        return self.session.post(address, form, allow_redirects=False, verify=self.verify).headers["Location"]

    def reissue(self, *, key=None, algorithm="ES256", headers=None, **changes):
        """ID tokens get other claims, or lose those that are None, and are signed with a new key that is published."""
        published = new_key()
        jwk = jwt.algorithms.ECAlgorithm.to_jwk(published.public_key(), as_dict=True) | {"kid": "new"}

        def sign(claims):
            claims = {name: value for name, value in (claims | changes).items() if value is not None}
            signer = None if algorithm == "none" else key or published
            return jwt.encode(claims, signer, algorithm, {"kid": "new"} if headers is None else headers)

        self.spoilers[KEYS] = lambda reply: {"keys": [*reply["keys"], jwk]}
        self.spoilers[TOKEN] = lambda reply: (
            reply | {"id_token": sign(jwt.decode(reply["id_token"], options={"verify_signature": False}))}
        )
        return published

    def _answer(self, response):
        path = flask.request.path
        if response.mimetype == "text/html":  # Its pages would have a browser fetch a stylesheet from the internet.
            response.data = re.sub(rb"<link\b[^>]*>", b"", response.data)
        self.forms[path], self.replies[path] = flask.request.form.to_dict(), response.get_json(silent=True)
        return flask.make_response(self.spoilers[path](response.json)) if path in self.spoilers else response


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


@contextmanager
def openid_provider(tls=None):
    app = oidc_provider_mock.app(require_client_registration=True, require_nonce=True)
    server = make_server("127.0.0.1", 0, app, threaded=True, ssl_context=tls)
    provider = OpenIdProvider(app, f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}")
    thread = threading.Thread(target=server.serve_forever, args=[0.02])
    thread.start()
    try:
        yield provider
    finally:
        provider.session.close()
        server.shutdown()
        thread.join()
        server.server_close()
