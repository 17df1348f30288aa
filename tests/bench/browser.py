"""Asks a server for what a browser would, and polls as htmx does. Each action returns the seconds that it took."""

import re
import time
from urllib.parse import urljoin

import requests
from lxml import html

from tests.web.samples import PASSWORD

PATIENCE_SECONDS = 600


def new_session(headers):
    session = requests.Session()
    session.trust_env = False
    session.headers.update(headers)
    return session


class Browser:
    def __init__(self, origin):
        self.url = origin
        self.session = new_session({"Accept": "text/html"})

    def sign_in(self, username):
        self.open("/sign-in/")
        self.press("Sign in", {"username": username, "password": PASSWORD})
        return self

    def new_tab(self):
        tab = Browser(self.url)
        tab.session.cookies.update(self.session.cookies)
        return tab

    def open(self, address, **query):
        return self._load("GET", address, params=query)

    def press(self, label, fields=None, files=None):
        button = self.page.xpath("//button[starts-with(normalize-space(), $label)]", label=label)[0]
        assert "disabled" not in button.attrib, label
        (form,) = button.xpath("ancestor::form")
        own = {button.get("name"): button.get("value")} if button.get("name") else {}
        data = dict(form.form_values()) | own | (fields or {})
        return self._load("POST", button.get("formaction") or form.get("action", ""), data=data, files=files)

    def wait_for_verdict(self, *expected):
        """Waits until the page's bar has its badges, which must say what is expected."""
        start = time.perf_counter()
        bar = self.page.get_element_by_id("verdict")
        while bar.get("hx-get"):
            bar = self._poll(bar, start, {"HX-Target": "verdict"}).get_element_by_id("verdict")
        seconds = time.perf_counter() - start
        assert all(words in bar.text_content() for words in expected), bar.text_content()
        return seconds

    def text_of(self, element_id):
        return self.page.get_element_by_id(element_id).text_content()

    def _load(self, method, address, **options):
        """Follows redirects, and a page of progress until the real one is there."""
        start = time.perf_counter()
        response = self._request(method, address, **options)
        self.url, self.page = response.url, html.fromstring(response.text)
        while link := self.page.xpath("//*[@id='ask-again']"):
            self.page = self._poll(link[0], start, {"HX-Boosted": "true"})
        return time.perf_counter() - start

    def _poll(self, element, start, headers):
        assert time.perf_counter() - start < PATIENCE_SECONDS, f"{self.url} is still waiting."
        if delay := re.search(r"delay:(\d+)(m?)s", element.get("hx-trigger")):
            time.sleep(int(delay[1]) / (1000 if delay[2] else 1))
        headers = headers | {"HX-Request": "true", "HX-Trigger": element.get("id"), "HX-Current-URL": self.url}
        response = self._request("GET", element.get("hx-get") or element.get("href"), headers=headers)
        return html.document_fromstring(response.text)

    def _request(self, method, address, **options):
        response = self.session.request(method, urljoin(self.url, address), timeout=PATIENCE_SECONDS, **options)
        assert response.ok, (response.status_code, response.url, html.fromstring(response.text).text_content()[-2000:])
        return response
