"""People at work over HTTP, behind a load balancer that sends each request to any instance."""

from contextlib import closing
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from random import Random
from urllib.parse import urlencode, urlsplit

from lxml import html

from tests.web.cast import client_of


class Cut(Exception):
    """There was no answer, so the request may or may not have had its effect."""


class Editor:
    def __init__(self, user, origins):
        self.name = user.username
        self.saved, self.refused, self.unanswered, self.published = [], [], [], []
        self._cookies = SimpleCookie(client_of(user).cookies)
        self._origins, self._chance = origins, Random(self.name)

    def edit(self, address):
        """Adds a key that nobody else does. Gives the address of the draft, unless the edit was refused."""
        key = f"note-{self.name}-{len(self.saved + self.refused + self.unanswered)}"
        page = self.look(f"{address}queues/?queue=root.default")
        fields = {name: page.xpath(f"//input[@name='{name}']/@value")[0] for name in ("seen", "csrfmiddlewaretoken")}
        fields |= {"form": "key", "key-name": key, "key-text": "kept"}
        try:
            draft, _ = self._request(f"{address}queues/?queue=root.default", fields)
        except Cut:
            self.unanswered.append(key)
            raise
        (self.saved if draft else self.refused).append(key)
        return draft and draft.partition("queues/")[0]

    def advance(self, change, approver):
        """Takes the next step towards publishing. False once there is none."""
        page = self.look(change)
        if outcome := page.xpath("string(//*[@id='outcome']//h2)"):
            self.published.append((change, int(outcome.removeprefix("Published as revision "))))
            return False
        if not any(self._press(page, label) for label in ("Rebase on", "Request review", "Publish")):
            approver._press(approver.look(change), "Approve")
        return True

    def look(self, address):
        elsewhere, page = self._request(address)
        assert not elsewhere, f"{address} led to {elsewhere}"
        return page

    def _press(self, page, label):
        for button in page.xpath("//button[starts-with(normalize-space(), $label)][not(@disabled)]", label=label):
            (form,) = button.xpath("ancestor::form")
            own = {button.get("name"): button.get("value")} if button.get("name") else {}
            self._request(button.get("formaction") or form.action, dict(form.form_values()) | own)
            return True
        return False

    def _request(self, address, fields=None):
        """Gives where it redirects, or the page. If asked, it starts a second draft, or lets an approval go."""
        host = urlsplit(self._chance.choice(self._origins)).netloc
        headers = {
            "Cookie": "; ".join(f"{name}={each.value}" for name, each in self._cookies.items()),
            "Content-Type": "application/x-www-form-urlencoded",
        }
        try:
            with closing(HTTPConnection(host, timeout=180)) as connection:
                connection.request("POST" if fields else "GET", address, fields and urlencode(fields), headers)
                response = connection.getresponse()
                text = response.read().decode()
        except (ConnectionError, HTTPException):
            raise Cut from None
        assert response.status in (200, 302, 422), f"{address} answered {response.status}"
        assert "database is locked" not in text
        for cookie in response.headers.get_all("Set-Cookie", []):
            self._cookies.load(cookie)
        page = html.fromstring(text) if text else None
        if text and (answers := page.xpath("//form[@id='answer']//button[. != 'Cancel']")):
            return self._request(address, fields | {answers[-1].get("name"): answers[-1].get("value")})
        return response.getheader("Location"), page
