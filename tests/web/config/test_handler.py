"""Django's test client builds its own requests, so these call the WSGI application itself."""

import encodings
import io
import json
import pkgutil
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit
from wsgiref.util import setup_testing_defaults

import pytest
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.utils.http import parse_header_parameters

from queueconf.web.config.handler import Application
from tests.web.serving import serving

BOGUS = "application/json; a*=bogus''%41"
MULTIPART = "multipart/form-data; boundary=B"
SECRET = "a" * 32


@pytest.fixture
def call(db):
    application = Application()

    def call(path, body=b"", **more):
        environ = {"PATH_INFO": path, "wsgi.input": io.BytesIO(body), "HTTP_COOKIE": f"queueconf_csrf={SECRET}"}
        if body:
            environ |= {"REQUEST_METHOD": "POST", "CONTENT_LENGTH": str(len(body))}
        setup_testing_defaults(environ)
        with closing(application(environ | more, lambda *_: None)) as response:
            return response

    # These would end the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield call
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def form(header, content=b"x"):
    token = f'--B\r\nContent-Disposition: form-data; name="csrfmiddlewaretoken"\r\n\r\n{SECRET}\r\n'
    return f"{token}--B\r\n{header}\r\n\r\n".encode() + content + b"\r\n--B--\r\n"


@pytest.mark.parametrize(
    "given",
    [
        {"CONTENT_TYPE": BOGUS},
        {"CONTENT_TYPE": "text/plain; a*=idna''%41"},
        {"CONTENT_TYPE": f"text/plain; a*{'9' * 5000}=x"},
        {"CONTENT_TYPE": "text/plain; charset*=utf-8''%00"},
        {"CONTENT_TYPE": "text/plain; charset=hex"},
        {"CONTENT_TYPE": "text/plain; charset=utf-7"},
        {"CONTENT_LENGTH": "many"},
        {"CONTENT_LENGTH": "9" * 5000},
        {"SCRIPT_NAME": "/\xff"},
    ],
    ids=lambda given: str(*given.values())[:40],
)
def test_what_django_parses_first_is_refused_like_any_bad_request(call, caplog, given):
    page, api = call("/sign-in/", **given), call("/api/v1/token", **given)
    assert (page.status_code, api.status_code) == (400, 400)
    assert "This request cannot be read" in page.text
    assert "Content-Security-Policy" in page
    assert json.loads(api.text)["error"]["code"] == "unreadable"
    assert "GET /sign-in/ status=400" in caplog.text
    assert call("/healthz", **given).status_code == 200


def test_no_codec_of_python_breaks_a_query_or_a_form(call):
    body = form('Content-Disposition: form-data; name="username"', b"+2AA-\\ud800\xff")
    statuses = {
        module.name: call(
            "/sign-in/", body, CONTENT_TYPE=f"{MULTIPART}; charset={module.name}", QUERY_STRING="next=%ff\\ud800"
        ).status_code
        for module in pkgutil.iter_modules(encodings.__path__)
    }
    assert set(statuses.values()) == {200, 400}
    assert [statuses[name] for name in ("utf_8", "ascii", "latin_1", "cp1252")] == [200] * 4


def test_a_parameter_in_misnumbered_pieces_is_refused_if_python_cannot_read_it(call):
    pieces = "name*=a; name*0=b"
    try:
        parse_header_parameters(f"text/plain; {pieces}")
    except TypeError:
        expected = 400
    else:
        expected = 200  # Python 3.15 reads it.
    assert call("/sign-in/", CONTENT_TYPE=f"text/plain; {pieces}").status_code == expected
    for header in (
        f"Content-Disposition: form-data; {pieces}",
        f'Content-Disposition: form-data; name="a"\r\nContent-Type: text/plain; {pieces}',
    ):
        assert call("/sign-in/", form(header), CONTENT_TYPE=MULTIPART).status_code == expected


def test_a_file_with_too_long_an_extension_is_refused(call, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    header = f'Content-Disposition: form-data; name="a"; filename="a.{"x" * 300}"'
    assert call("/sign-in/", form(header), CONTENT_TYPE=MULTIPART).status_code == 400


@pytest.mark.integration
def test_the_server_uses_this_application(tmp_path):
    with serving(tmp_path) as served:
        for headers, status in [({"Content-Type": BOGUS}, 400), ({"SCRIPT_NAME": "/other"}, 200)]:
            with closing(HTTPConnection(urlsplit(served.url).netloc)) as connection:
                connection.request("GET", "/sign-in/", headers=headers)
                assert connection.getresponse().status == status
