"""Provides the middleware for every page: requiring sign-in, limiting the request's size, and cache headers."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.middleware import HtmxDetails

from queueconf.web.common import error_pages

Handler = Callable[[HttpRequest], HttpResponse]


class SignInRequired(LoginRequiredMiddleware):
    """Sends anonymous visitors to the sign-in page, but answers an htmx request with 401."""

    def handle_no_permission(  # type: ignore[override]
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]
    ) -> HttpResponseBase:
        # htmx would follow a redirect and put the sign-in page in place of what was typed.
        if HtmxDetails(request):
            return HttpResponse(status=HTTPStatus.UNAUTHORIZED)
        return super().handle_no_permission(request, view_func)


class RefuseLargeRequests(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH", "")
        is_too_large = length.isdecimal() and int(length) > settings.MAX_REQUEST_BYTES
        return error_pages.too_large(request) if is_too_large else None


class PageHeaders(MiddlewareMixin):
    """Keeps browsers from caching pages, and htmx from putting the URL of a POST into the history."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        add_never_cache_headers(response)
        patch_vary_headers(response, ["HX-Request", "HX-Target"])
        if HtmxDetails(request) and request.method == "POST" and "Location" not in response:
            response["HX-Push-Url"] = "false"  # The address of a form's action may not answer a reload.
        return response
