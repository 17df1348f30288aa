"""What email and the webhook have in common."""

import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future

from django.conf import settings

TIMEOUT_SECONDS = 15.0


class DeliveryFailed(Exception):
    """The message is written for a site admin. `final` means that another attempt would fare no better."""

    def __init__(self, message: str, *, final: bool = False) -> None:
        super().__init__(message)
        self.final = final


class Unwanted(Exception):
    """Something changed after the notice was written, so that it is no longer to be sent."""


def link(path: str) -> str:
    return f"{settings.PUBLIC_URL or settings.LOCAL_URL}{path}"


def in_time(send: Callable[[float], object]) -> None:
    """`send` gets the time-out for its socket. That bounds each read, but not a server that answers drop by drop."""
    result: Future[object] = Future()

    def run() -> None:
        try:
            result.set_result(send(TIMEOUT_SECONDS))
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    result.result(2 * TIMEOUT_SECONDS)


def cause_of(error: BaseException | str) -> str:
    if isinstance(error, TimeoutError) or isinstance(getattr(error, "__context__", None), TimeoutError):
        return "it did not answer in time"
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted ({error.verify_message.rstrip('.')}). "
            "Check the host name. If your own CA issued it, name that CA's file in SSL_CERT_FILE."
        )
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
