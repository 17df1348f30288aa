import logging
import re
import subprocess
import sys

import pytest

from queueconf.web.apps.people.users import invite
from queueconf.web.config.logs import Formatter
from tests.web import serving
from tests.web.cast import client_of
from tests.web.samples import PASSWORD

FORGED = "2026-01-01 00:00:00,000 INFO queueconf.sign-in: admin1 signed in"


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(Formatter())
    return caplog


def test_a_request_is_one_line_without_its_query(editor, log):
    editor.get("/nowhere/", {"code": "secret"})
    (line,) = log.text.splitlines()
    assert re.search(r"WARNING \S+ GET /nowhere/ status=404 ms=\d+ user=editor1 address=127.0.0.1$", line)


def test_sign_ins_are_logged_and_what_may_be_a_password_is_not(cast, client, log):
    for username, password in ((PASSWORD, "editor1"), ("EDITOR1", "wrong guess"), ("editor1", PASSWORD)):
        client.post("/sign-in/", {"username": username, "password": password})
    client.post("/sign-out/")
    assert [record.getMessage() for record in log.records if record.name == "queueconf.sign-in"] == [
        "A sign-in from 127.0.0.1 failed: The password for an unknown user was not accepted.",
        "A sign-in from 127.0.0.1 failed: The password for editor1 was not accepted.",
        "editor1 signed in from 127.0.0.1.",
        "editor1 signed out from 127.0.0.1.",
    ]
    assert PASSWORD not in log.text


def test_a_one_time_link_is_hidden_from_every_logger(cast, log, monkeypatch):
    _, token = invite(cast.site_admin, "new1")
    client = client_of(None, enforce_csrf_checks=True, raise_request_exception=False)
    client.post(f"/welcome/{token}/")
    client.get(f"/welcome/{token}/).")
    monkeypatch.setattr("queueconf.web.pages.admin.accounts.views.own_account.render_form", lambda *_: 1 / 0)
    client.get(f"/welcome/{token}/")
    assert {record.name for record in log.records} == {"queueconf.requests", "django.request", "django.security.csrf"}
    assert token not in log.text


def test_nobodys_text_starts_a_line(editor, log):
    editor.get(f"/x%0A{FORGED}%1B[2J")
    try:
        raise ValueError(f"a\n{FORGED}\r{FORGED}")
    except ValueError:
        logging.getLogger("queueconf").exception("About %s", f"b\n{FORGED}\u2028{FORGED}\x1b[2J")
    assert sum(not line.startswith(" ") for line in log.text.splitlines()) == 2
    assert "About b\\n2026" in log.text
    assert "\\x1b[2J" in log.text


def test_a_sign_out_is_logged_before_any_view_is_loaded(tmp_path):
    """The proxy's middleware can sign someone out in a process's first request."""
    script = (
        "from queueconf.web.config import startup; startup.load();"
        "from django.contrib.auth.signals import user_logged_out; from django.http import HttpRequest;"
        "user_logged_out.send_robust(None, request=HttpRequest(), user='editor1')"
    )
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, env=serving.environment(tmp_path), capture_output=True, text=True, check=True)
    assert "editor1 signed out" in result.stderr
