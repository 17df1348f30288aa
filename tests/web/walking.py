"""Finds every form of a cluster by following routes and links, and presses each of its buttons."""

from collections import Counter, deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import NoReverseMatch, get_resolver, resolve, reverse

from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.changes.models import Approval, Change
from queueconf.web.apps.clusters.models import Revision
from tests.web.html import fields_sent_by, parsed
from tests.web.transactions import scaffold

# A page is visited once for each part that its address can have, and for each value of these.
MODES = ("do", "tab", "show", "rule")
# Each of these reads the running cluster, which is logged every time.
READINGS = ("read-cluster", "connect")
MOST_TRIES = 3
GUARDS = ("You already have a draft", "Void the approval")


@dataclass(frozen=True)
class Stored:
    drafts: int
    approvals: int
    events: int

    @classmethod
    def of(cls, user):
        drafts = Change.objects.filter(author=user, state__in=("draft", "changes-requested"))
        events = Event.objects.exclude(action__in=READINGS)
        return cls(drafts.count(), Approval.objects.filter(voided=False).count(), events.count())


class Walk:
    """`samples` is what to type or upload, by a field's name, or under "on ROUTE". Presses are rolled back."""

    def __init__(self, client, user, samples):
        self.client, self.user, self.samples = client, user, samples
        self.templates = set()
        # The pages on which a button first worked.
        self.pages = []
        # Forms by route and name: those that carry the content's digest, and those that asked or saved.
        self.editors, self.working, self._repeated = set(), set(), set()
        # Each question's heading, with the route that asked it.
        self.asked = set()

    def faults(self, starts, follow=()):
        """What the forms do wrong, on these pages and on those behind their links that start with `follow`."""
        self._tries, self._done = Counter(), set()
        self._digests = {
            digest for model in (Change, Revision) for digest in model.objects.values_list("digest", flat=True)
        }
        waiting, known = deque(starts), set()
        while waiting:
            url = urlsplit(waiting.popleft())
            traits = {
                (url.path, name, value if name in MODES else "") for name, value in [("", ""), *parse_qsl(url.query)]
            }
            if traits <= known or "download" in url.path:
                continue
            known |= traits
            response = self.client.get(url.geturl(), follow=True)
            if response.status_code != 200 or not response["Content-Type"].startswith("text/html"):
                continue
            done = len(self._done)
            yield from self._press_all(response, url.geturl())
            if len(self._done) > done:
                self.pages.append(url.geturl())
            links = [*parsed(response).xpath("//a/@href"), *self._searches(response)]
            waiting += [each for link in links if (each := urljoin(url.path, link)).startswith(follow)]

    def _searches(self, response):
        for button in parsed(response).xpath("//main//form[not(@method='post')]//button"):
            fields = {name: values for name, values in self._filled(button).items() if any(values)}
            yield f"{button.xpath('string(ancestor::form/@action)')}?{urlencode(fields, doseq=True)}"

    def _press_all(self, response, address):
        self.templates |= {each.name for each in response.templates}
        for button in parsed(response).xpath("//form[@method='post']//button[not(@disabled or @type='button')]"):
            (form,) = button.xpath("ancestor::form")
            url = urlsplit(urljoin(address, button.get("formaction") or form.action))
            if not url.path.startswith("/clusters/"):
                continue
            route = resolve(url.path).url_name
            name = (route, form.fields.get("form"), dict(parse_qsl(url.query)).get("do"))
            key = (*name, button.get("name"), " ".join(button.text_content().split()))
            if "seen" in form.fields and form.fields["seen"] in self._digests:
                self.editors.add(name)
            self._tries[key] += 1
            if key not in self._done and self._tries[key] <= MOST_TRIES:
                yield from self._press(button, url.geturl(), key)

    def _press(self, button, address, key):
        fields, before = self._filled(button, key[0]), Stored.of(self.user)
        with _rolled_back():
            response, question = self._send(address, fields, stop_at=GUARDS)
            now = Stored.of(self.user)
            if now.drafts > max(before.drafts, 1):
                yield f"{key} starts a second draft unasked"
            if now.approvals < before.approvals:
                yield f"{key} voids an approval unannounced"
            if question and now != before:
                yield f"{key} saves before it asks"
            if question or now != before:
                self._done.add(key)
                self.working.add(key[:3])
                self.asked.add((key[0], question))
            # An answer and a repeat cost more requests, and every button of a form takes the same way.
            if key in self._done and key[:3] not in self._repeated:
                self._repeated.add(key[:3])
                yield from self._answer_and_repeat(address, fields, question, key, before)
        if response.status_code == 200 and not question:
            yield from self._press_all(response, address)  # A preview, with buttons of its own.

    def _answer_and_repeat(self, address, fields, question, key, before):
        if question:
            self._send(address, fields)
        once = Stored.of(self.user)
        if once == before:
            yield f"{key} does nothing once it is answered"
        self._post(address, fields)
        if Stored.of(self.user) != once:
            yield f"{key} acts again when it is sent again"

    def _send(self, address, fields, stop_at=()):
        """Agrees to each question, by adding to `fields`. Returns the response, and the heading that it stopped at."""
        while True:
            response = self._post(address, fields)
            forms = parsed(response).xpath("//form[@id='answer']") if response.status_code == 200 else []
            if not forms:
                return response, ""
            agree, heading = forms[0].find(".//button"), forms[0].findtext("h1")
            assert agree.get("name") not in fields, f"{address} asks again: {heading}"
            fields[agree.get("name")] = [agree.get("value")]
            if heading.startswith(stop_at):
                return response, heading

    def _filled(self, button, route=""):
        names = button.xpath(
            "ancestor::form//*[self::input[not(@type='hidden')] or self::textarea or self::select]/@name"
        )
        samples = self.samples | self.samples.get(f"on {route}", {})
        chosen = {
            each.name: [each.get("value")] for each in button.xpath("ancestor::form//input[@type='radio'][@required]")
        }
        return chosen | fields_sent_by(button) | {name: [samples[name]] for name in names if name in samples}

    def _post(self, address, fields):
        files = {
            name: SimpleUploadedFile(*values[0]) for name, values in fields.items() if isinstance(values[0], tuple)
        }
        return self.client.post(address, fields | files)


def pages_of(*arguments):
    """The address of every route that takes these arguments."""
    found = []
    for name in sorted(each for each in get_resolver().reverse_dict if isinstance(each, str)):
        with suppress(NoReverseMatch):
            found.append(reverse(name, args=arguments))
    return [each for each in found if each.startswith("/clusters/")]


@contextmanager
def _rolled_back():
    with scaffold():
        yield
        transaction.set_rollback(True)
