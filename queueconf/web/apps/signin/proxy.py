"""Takes the user's identity from the headers of a proxy, which has authenticated them by Knox, SPNEGO or the like."""

import re

from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from django.utils.deprecation import MiddlewareMixin

from queueconf.web.apps.accounts.identity import LONGEST_USERNAME, PROXY_ISSUER, Identity, group_names
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.signin.environment import SECRET_HEADER, SignInProxy
from queueconf.web.common.proxies import PEER, is_in_networks, parse_address
from queueconf.web.common.refusals import Refused


def username_from_headers(request: HttpRequest) -> str:
    """Returns the user whom the proxy names, or "" if the request did not come from the trusted proxy."""
    proxy: SignInProxy | None = settings.SIGN_IN_PROXY
    return request.headers.get(proxy.user_header, "") if proxy and not _why_untrusted(request, proxy) else ""


def identity_from_headers(request: HttpRequest, proxy: SignInProxy) -> Identity:
    if why := _why_untrusted(request, proxy):
        raise Refused(why)
    name = username_from_headers(request)
    if not name:
        raise Refused(f"The proxy did not say who you are: it sent no {proxy.user_header}.")
    # A comma would mean two joined headers, one of them the client's own. Apache sends "(null)" for no user.
    if not re.fullmatch(r"[A-Za-z0-9@.+_-]+", name) or len(name) > LONGEST_USERNAME:
        raise Refused(f"The proxy's {proxy.user_header} is not one username of letters, digits and @ . + - _")
    listed = ",".join(request.headers.get(header, "") for header in proxy.groups_headers)
    # WSGI reads every header as Latin-1.
    groups = listed.encode("latin-1").decode(errors="replace").split(",")
    return Identity(PROXY_ISSUER, name, name, group_names(group.strip() for group in groups))


class SignOutWhenProxyUserChanges(MiddlewareMixin):
    """Ends the session once the proxy names someone else, as after another kinit on a shared machine."""

    def process_request(self, request: HttpRequest) -> None:
        name, user = username_from_headers(request), request.user
        if name and isinstance(user, User) and user.issuer == PROXY_ISSUER and user.subject != name:
            logout(request)


def _why_untrusted(request: HttpRequest, proxy: SignInProxy) -> str:
    peer = request.META[PEER]
    if not is_in_networks(parse_address(peer), proxy.addresses):
        return f"This request came from {peer}, which is not in QUEUECONF_PROXY_SIGN_IN_FROM. Go through the proxy."
    if not constant_time_compare(request.headers.get(SECRET_HEADER, ""), proxy.secret):
        return f"This request does not have the proxy's secret in {SECRET_HEADER}. Go through the proxy."
    return ""
