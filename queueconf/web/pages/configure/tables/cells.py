"""Works out what the table and the comparison show for one property of one queue."""

from typing import NamedTuple

from django.utils.html import format_html

from queueconf.core.changes.diff import same_value
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Candidate, CandidateStatus, Resolved, Source
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.pages.common.template_filters import short_literal, wrap_only_at
from queueconf.web.pages.workbench.scope import Scope


class ValueCell(NamedTuple):
    resolved: Resolved | None
    url: str
    # Why the scheduler never reads the key on this queue, or "".
    why_unread: str
    # Whether the draft changes the value, and its text on the draft's base.
    changed: bool
    before: str | None
    # Where the value came from on the base, or "" if that is the same.
    old_source: str

    @property
    def text(self) -> str | None:
        return displayed_text(self.resolved)

    @property
    def granted_by(self) -> str:
        return granted_by(self.resolved)

    @property
    def invalid(self) -> Candidate | None:
        return invalid_candidate(self.resolved)

    @property
    def is_resources(self) -> bool:
        return self.resolved is not None and isinstance(self.resolved.value, Resources) and not self.invalid

    @property
    def html(self) -> str:
        if self.is_resources and self.text:
            return format_html('<code class="literal">{}</code>', wrap_only_at(self.text, ", "))
        return short_literal(self.text)


def make_cell(scope: Scope, queue: Queue, name: str) -> ValueCell:
    value, old_queue = effective_value(scope.content, queue, name), scope.queue_on_base(queue.path)
    old = effective_value(scope.base, old_queue, name) if scope.base and old_queue else value
    return ValueCell(
        resolved=value,
        url=scope.queues.with_query(queue=queue.path, open=name),
        why_unread=scope.scheduler.editors.properties.why_unread(queue, name),
        changed=texts_or_values_differ(old, value),
        before=scope.mark_if_assumed(displayed_text(old) or "", old.assumed) if old else None,
        old_source=old.source if old and value and old.source is not value.source else "",
    )


def effective_value(content: EvaluatedSpec, queue: Queue, name: str) -> Resolved | None:
    """Returns the resolved property, or else the text of a key with that name, or else None."""
    if resolved := content.scheduler.editors.properties.value(queue, name):
        return resolved.effective
    for text, recipe in content.tree.composition.texts_for(queue.address(name)):
        note = " ← ".join(filter(None, [recipe.preset, recipe.expression]))
        invalid = (Candidate(queue.path, text, CandidateStatus.INVALID, recipe.error),) if recipe.error else ()
        return Resolved(text, Source.PRESET if recipe.preset else Source.OWN, note, invalid)
    return None


def invalid_candidate(resolved: Resolved | None) -> Candidate | None:
    """Returns the text that would win if the scheduler could read it. The resolved value is then only a fallback."""
    deciding = (CandidateStatus.WINS, CandidateStatus.INVALID)
    first = next((found for found in resolved.candidates if found.status in deciding), None) if resolved else None
    return first if first and first.status is CandidateStatus.INVALID else None


def granted_by(resolved: Resolved | None) -> str:
    """For a value that ancestors add to, such as an ACL, returns the note that names them. Otherwise returns ""."""
    if resolved is None or resolved.source is Source.DERIVED:
        return ""
    return resolved.note if any(candidate.status is CandidateStatus.ADDS for candidate in resolved.candidates) else ""


def displayed_text(resolved: Resolved | None) -> str | None:
    """An invalid value is shown as it was typed."""
    shown = invalid_candidate(resolved) or resolved
    return shown.text if shown else None


def texts_or_values_differ(first: Resolved | None, second: Resolved | None) -> bool:
    """Compares by value, so that 10 equals 10.0, unless either is invalid."""
    if invalid_candidate(first) or invalid_candidate(second):
        return displayed_text(first) != displayed_text(second)
    return not same_value(first, second)
