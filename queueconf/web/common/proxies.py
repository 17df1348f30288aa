"""Takes the client's address and scheme from the proxies that QUEUECONF_TRUSTED_PROXIES names."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from queueconf.web.common.environment import Network

# The key in request.META for the address that really connected. No header can set it, since theirs start with HTTP_.
PEER = "queueconf.peer"


class TrustProxyHeaders(MiddlewareMixin):
    """Applies X-Forwarded-For and X-Forwarded-Proto to the request."""

    def process_request(self, request: HttpRequest) -> None:
        request.META[PEER] = request.META.get("REMOTE_ADDR", "")
        is_from_proxy = is_in_networks(parse_address(request.META[PEER]), settings.TRUSTED_PROXIES)
        if is_from_proxy:
            request.META["REMOTE_ADDR"] = _client_address(request)
        if settings.SECURE_SSL_REDIRECT:
            # The header is accepted from anyone, and a proxy that sends none is assumed to have had https. A wrong
            # guess would redirect for ever, while a client that lies only spares itself the redirect.
            scheme = request.headers.get("X-Forwarded-Proto", "https" if is_from_proxy else "http")
            request.META["wsgi.url_scheme"] = "https" if scheme.lower().startswith("https") else "http"


def is_in_networks(address: IPv4Address | IPv6Address | None, networks: list[Network]) -> bool:
    return address is not None and any(address in network for network in networks)


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    """Drops a port, which some load balancers add."""
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _client_address(request: HttpRequest) -> str:
    """Returns the last address in X-Forwarded-For that is not a trusted proxy's.

    Each proxy appends the address that it heard from, so anything further left may have been made up by the client.
    """
    client: str = request.META[PEER]
    for hop in map(parse_address, reversed(request.headers.get("X-Forwarded-For", "").split(","))):
        if hop is None:
            break
        client = str(hop)
        if not is_in_networks(hop, settings.TRUSTED_PROXIES):
            break
    return client
