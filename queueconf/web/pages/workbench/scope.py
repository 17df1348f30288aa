"""Which content a page shows: the latest revision, an older one, or a change."""

from functools import cached_property

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from queueconf.core.edits import SetValue, UnsetValue
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.protocols.tree import Queue
from queueconf.core.spec.model import Address, Section
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.apps.changes.actions.closing import may_close
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.changes.own_draft import find_own_draft
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.problems import Problems

LATEST = "latest"


class AtConverter:
    regex = LATEST + "|revisions/[0-9]{1,9}|changes/[0-9]{1,9}"

    def to_python(self, value: str) -> str:
        return value

    def to_url(self, value: str) -> str:
        return value


class Scope(ClusterVisit):
    def __init__(self, request: HttpRequest, name: str, at: str, needed: Role = Role.VIEWER) -> None:
        super().__init__(request, name, needed)
        self.at = at
        self.change: Change | None = None
        # What the content is compared with: a change's base.
        self.base: EvaluatedSpec | None = None
        kind, _, number = at.partition("/")
        if kind == "changes":
            self.change = get_object_or_404(self.cluster.changes, number=number)
            self.revision = self.change.base
            self.base, self.content = self.revision.content, self.change.content
        else:
            self.revision = get_object_or_404(self.cluster.revisions, number=number) if number else self.cluster.latest
            self.content = self.revision.content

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
        """The base, if a scheduler could run it."""
        return self.base if self.base and not self.base.checks.errors else None

    @cached_property
    def own_draft_elsewhere(self) -> Change | None:
        """The user's draft, when they are looking at something else."""
        return None if self.change else find_own_draft(self.user, self.cluster)

    @cached_property
    def problems(self) -> Problems:
        return Problems(self.content, self.content.refresh_from(self.base) if self.base else None)

    @property
    def problems_if_quick(self) -> Problems | None:
        quick = not self.base or self.content.is_quick_to_refresh_from(self.base)
        return self.problems if quick and self.content.checks_if_quick else None

    def page(self, route: str) -> Location:
        return Location(reverse(route, args=[self.cluster.name, self.at]), {})

    @cached_property
    def queues(self) -> Location:
        return self.page("queues")

    @cached_property
    def settings(self) -> Location:
        return self.page("settings")

    @cached_property
    def findings(self) -> Location:
        return self.page("findings")

    @cached_property
    def moves(self) -> QueueMoves:
        return QueueMoves(self.change.edits if self.change else (), self.content.spec.paths)

    def on_base(self, path: str) -> Queue | None:
        return self.base.tree.find(self.moves.before(path)) if self.base else None

    def text_on_base(self, address: Address) -> str | None:
        if self.base is None:
            return None
        return self.base.spec.values_in(address.section, self.moves.before(address.queue)).get(address.name)

    @property
    def last_step_url(self) -> str:
        """Where the value ended up. The scheduler may file a key elsewhere than it was typed."""
        assert self.change
        step = self.change.steps[-1]
        addresses = [each.at for kind in (SetValue, UnsetValue) for each in step if isinstance(each, kind)]
        return self.address_url(addresses[0]) if addresses else str(self.settings)

    @cached_property
    def _rule_lists(self) -> set[Address]:
        return {each.address for each in self.content.rulebook.lists} if self.scheduler.editors.rules else set()

    def setting_url(self, address: Address | None) -> str:
        """Where a step of a trace is changed: rules as sentences, and a dynamic queue's unset key in a template."""
        if address is None:
            return ""
        if address in self._rule_lists:
            return str(self.page("placement"))
        queue = self.content.tree.find(address.queue) if address.section is Section.QUEUE else None
        if queue and queue.creates_queues and self.scheduler.editors.templates:
            written = self.content.tree.composition.plain.values_in(address.section, address.queue)
            if address.name not in written and all(field.name != address.name for field in queue.fields()):
                return self.page("templates").with_query(parent=queue.path)
        return self.address_url(address)

    def address_url(self, address: Address) -> str:
        if address.section is Section.QUEUE:
            return self.queues.with_query(queue=address.queue, open=address.name)
        return self.settings.with_query(section=address.section, open=address.name)
