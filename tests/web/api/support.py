"""Calls the API as a program with a token would."""

import itertools

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from queueconf.web.apps.tokens.actions import create_token
from queueconf.web.apps.tokens.models import TokenScope

ALPHA = "clusters/alpha"
LATEST, FIRST_CHANGE = f"{ALPHA}/revisions/latest", f"{ALPHA}/changes/1"
_numbers = itertools.count(1)


class Program:
    def __init__(self, user, scopes=TokenScope.values, **options):
        self.token, self.secret = create_token(user, f"job{next(_numbers)}", scopes, days=1, **options)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def get(self, address, /, **query):
        return self.client.get(f"/api/v1/{address}", query)

    def post(self, address, /, **body):
        return self.client.post(f"/api/v1/{address}", body, content_type="application/json")

    def upload(self, address, named, /, **fields):
        return self.client.post(f"/api/v1/{address}", {"files": [file(*each) for each in named.items()], **fields})

    def read(self, address, /, **query):
        return ok(self.get(address, **query))

    def send(self, address, /, **body):
        return ok(self.post(address, **body))

    def every(self, address, /, **query):
        page = self.read(address, **query)
        items = page["items"]
        while page["next"]:
            page = ok(self.client.get(page["next"]))
            items += page["items"]
        assert len(items) == page["total"]
        return items


def file(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def ok(response):
    assert response.status_code in (200, 201), response.text
    return response.json()


def error_of(response, status, code):
    """Checks an error's status, code and shape, and returns its message."""
    assert response["Content-Type"] == "application/json", response.text
    assert list(response.json()) == ["error"], response.text
    error = response.json()["error"]
    assert (response.status_code, error["code"]) == (status, code), error
    assert list(error) == ["code", "message", "fields"]
    assert error["message"]
    return error["message"]


def setting(value, queue="root.prod.etl", name="user-limit-factor"):
    return {"op": "set", "at": {"queue": queue, "name": name}, "value": value}
