"""Makes outgoing connections trust a site's own CA, in the same way on every Python.

Python 3.13 refuses a CA without a key usage, as plain `openssl req -x509` makes it. Java, curl and earlier Pythons do
not. Only those checks of form are off here: the chain, the dates and the host name are still verified.
"""

import ssl
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3.util import create_urllib3_context


def system_context() -> ssl.SSLContext:
    """Returns a context that trusts the system's CAs, or those in SSL_CERT_FILE."""
    return _without_strict_checks(ssl.create_default_context())


class OwnCaAdapter(HTTPAdapter):
    """An adapter for a request whose `verify` names the file of the CAs to trust."""

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, ssl_context=_without_strict_checks(create_urllib3_context()), **options)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        return super().proxy_manager_for(proxy, ssl_context=_without_strict_checks(create_urllib3_context()), **options)


def _without_strict_checks(context: ssl.SSLContext) -> ssl.SSLContext:
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
