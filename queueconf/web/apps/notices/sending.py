"""Provides what email and the webhook share: their errors, links, and a deadline for slow servers."""

import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future

from django.conf import settings

TIMEOUT_SECONDS = 15.0


class DeliveryFailed(Exception):
    """An attempt failed. The message is for a site admin. `final` means that another attempt would fare no better."""

    def __init__(self, message: str, *, final: bool = False) -> None:
        super().__init__(message)
        self.final = final


class DeliveryUnwanted(Exception):
    """The notice should no longer be sent, because something changed after it was queued."""


def absolute_url(path: str) -> str:
    return f"{settings.PUBLIC_URL or settings.LOCAL_URL}{path}"


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def run_with_deadline(send: Callable[[float], object]) -> None:
    """Calls `send` with a time-out for its socket, and raises TimeoutError if it takes twice as long in all.

    The socket's time-out bounds each read, but not a server that answers a byte at a time.
    """
    result: Future[object] = Future()

    def run() -> None:
        try:
            result.set_result(send(TIMEOUT_SECONDS))
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    result.result(2 * TIMEOUT_SECONDS)


def describe_error(error: BaseException | str) -> str:
    """Returns a clause that tells a site admin why a connection failed."""
    if isinstance(error, TimeoutError) or isinstance(getattr(error, "__context__", None), TimeoutError):
        return "it did not answer in time"
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted ({error.verify_message.rstrip('.')}). "
            "Check the host name. If your own CA issued it, name that CA's file in SSL_CERT_FILE."
        )
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
