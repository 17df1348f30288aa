"""Works out from the URL which configuration a page shows: the latest revision, an older one, or a change."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from http import HTTPStatus
from typing import Self

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.urls.converters import StringConverter

from queueconf.core.edits import SetValue, UnsetValue
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.protocols.tree import Queue
from queueconf.core.results.provenance import Assumption
from queueconf.core.spec.model import Address, Section
from queueconf.evaluation.evaluated_spec import CheckStart, EvaluatedSpec
from queueconf.web.apps.changes.actions.closing import may_close
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.changes.own_draft import find_own_draft
from queueconf.web.apps.clusters.access import ClusterVisit, role_needed_for
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.problems import Problems

LATEST = "latest"


class AtConverter(StringConverter):
    """Matches the `at` part of a URL, which names a revision or a change."""

    regex = LATEST + "|revisions/[0-9]{1,9}|changes/[0-9]{1,9}"


class Scope(ClusterVisit):
    """One request for a page about a revision or a change. Making it checks the user's role, and may raise Http404.

    `content` is the configuration on screen. For a change, `revision` is the revision that it started from and `base`
    is that revision's configuration, which the page compares `content` with.
    """

    def __init__(self, request: HttpRequest, name: str, at: str, needed: Role = Role.VIEWER) -> None:
        super().__init__(request, name, needed)
        self.request, self.at = request, at
        self.change: Change | None = None
        self.base: EvaluatedSpec | None = None
        kind, _, number = at.partition("/")
        if kind == "changes":
            self.change = get_object_or_404(self.cluster.changes, number=number)
            self.revision = self.change.base
            self.base, self.content = self.revision.content, self.change.content
        else:
            self.revision = get_object_or_404(self.cluster.revisions, number=number) if number else self.cluster.latest
            self.content = self.revision.content

    @classmethod
    def for_form_page(cls, request: HttpRequest, name: str, at: str) -> Self:
        """Requires the editor role for a POST, and the viewer role otherwise."""
        return cls(request, name, at, role_needed_for(request))

    def render(
        self, template: str, context: Mapping[str, object], *, section: str = "", status: int | None = None
    ) -> HttpResponse:
        """Renders a page, with the header's tab `section` marked.

        A POST gets the status 422 by default, since a view redirects when it has accepted one.
        """
        status = status or (HTTPStatus.UNPROCESSABLE_ENTITY if self.request.method == "POST" else HTTPStatus.OK)
        context = {"section": section, "visit": self, "scope": self, **context}
        return render(self.request, template, context, status=status)

    def notify(self, success: str = "", warnings: Iterable[str] = ()) -> None:
        """Queues messages for the next page that the user sees. Django skips an empty one."""
        messages.success(self.request, success)
        for warning in warnings:
            messages.warning(self.request, warning)

    def is_posted(self, form_name: str) -> bool:
        """Whether the request posts this one of the page's forms. Each names itself in the hidden field `form`."""
        return self.request.POST.get("form") == form_name

    @property
    def is_latest(self) -> bool:
        return self.change is None and self.revision == self.cluster.latest

    @property
    def can_edit(self) -> bool:
        return self.is_editor and (self.change.is_open if self.change else self.at == LATEST)

    @property
    def can_discard(self) -> bool:
        return self.change is not None and self.change.is_open and may_close(self.user, self.change)

    @property
    def runnable_base(self) -> EvaluatedSpec | None:
        """The base, or None if there is none or the scheduler would not start with it."""
        return self.base if self.base and not self.base.checks.errors else None

    @cached_property
    def own_draft_elsewhere(self) -> Change | None:
        """The user's open draft, if the page shows a revision instead."""
        return None if self.change else find_own_draft(self.user, self.cluster)

    @cached_property
    def problems(self) -> Problems:
        return Problems(self.content, self.content.refresh_from(self.base) if self.base else None)

    @cached_property
    def problems_if_quick(self) -> Problems | None:
        """None for a large tree that is not checked yet. Its checks then begin, and the page asks once it is loaded."""
        is_checked = CheckStart(self.content).result_if_quick(start=True)
        is_refresh_checked = not self.base or self.content.is_quick_to_refresh_from(self.base, start=True)
        return self.problems if is_checked and is_refresh_checked else None

    @cached_property
    def moves(self) -> QueueMoves:
        """The queues that the change renames or moves."""
        return QueueMoves(self.change.edits if self.change else (), self.content.spec.paths)

    def queue_on_base(self, path: str) -> Queue | None:
        """Finds a queue in the base, under the path that it had there."""
        return self.base.tree.find(self.moves.before(path)) if self.base else None

    def mark_if_assumed(self, text: str, assumptions: frozenset[Assumption]) -> str:
        """Marks a figure of the base that rests on an assumed cluster size, where the draft has given the nodes.

        Until then, the draft's own figure beside it carries the mark for both.
        """
        if self.base and assumptions & (self.base.size_assumed - self.content.size_assumed):
            return f"{text} (assumed)"
        return text

    def text_on_base(self, address: Address) -> str | None:
        if self.base is None:
            return None
        return self.base.spec.values_in(address.section, self.moves.before(address.queue)).get(address.name)

    def page(self, route: str) -> Location:
        """Returns the URL of another page about the same revision or change."""
        return Location(reverse(route, args=[self.cluster.name, self.at]), {})

    # The URLs of the Queues, Settings and Problems pages. They are cached, since a table links to them in every row.

    @cached_property
    def queues(self) -> Location:
        return self.page("queues")

    @cached_property
    def settings(self) -> Location:
        return self.page("settings")

    @cached_property
    def findings(self) -> Location:
        return self.page("findings")

    @property
    def last_step_url(self) -> str:
        """The URL of the key that the change's last step edited, which need not be where it was typed."""
        assert self.change
        step = self.change.steps[-1]
        addresses = [edit.at for kind in (SetValue, UnsetValue) for edit in step if isinstance(edit, kind)]
        return self.address_url(addresses[0]) if addresses else str(self.settings)

    def address_url(self, address: Address) -> str:
        """Returns the URL that opens a key in the table of values."""
        if address.section is Section.QUEUE:
            return self.queues.with_query(queue=address.queue, open=address.name)
        return self.settings.with_query(section=address.section, open=address.name)

    def setting_url(self, address: Address | None) -> str:
        """Returns the URL of the page that is best for changing a key that a simulation's trace names.

        That is Placement for rules, Templates for a key that a dynamic queue lacks, and otherwise the table of values.
        """
        if address is None:
            return ""
        if address in self._rule_addresses:
            return str(self.page("placement"))
        queue = self.content.tree.find(address.queue) if address.section is Section.QUEUE else None
        if queue and queue.creates_queues and self.scheduler.editors.templates:
            written = self.content.tree.composition.plain.values_in(address.section, address.queue)
            if address.name not in written and all(field.name != address.name for field in queue.fields()):
                return self.page("templates").with_query(parent=queue.path)
        return self.address_url(address)

    @cached_property
    def _rule_addresses(self) -> set[Address]:
        return {rules.address for rules in self.content.rulebook.lists} if self.scheduler.editors.rules else set()
