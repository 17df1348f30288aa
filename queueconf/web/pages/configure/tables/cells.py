"""One value of one queue, as the table and the comparison show it."""

from dataclasses import dataclass

from queueconf.core.changes.diff import same_value
from queueconf.core.protocols.editors.properties import PropertiesEditor
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Candidate, CandidateStatus, Resolved, Source
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.pages.workbench.scope import Scope


@dataclass(frozen=True)
class ValueCell:
    resolved: Resolved | None
    url: str
    # Why the key does nothing on this queue.
    unread: str
    # What the draft's base has, where the value or else its source differs.
    changed: bool
    before: str | None
    source_before: str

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


def properties_of(content: EvaluatedSpec) -> PropertiesEditor:
    return content.scheduler.editors.properties


def effective_value(content: EvaluatedSpec, queue: Queue, name: str) -> Resolved | None:
    """The resolved value, or else the text of a key with that name."""
    if resolved := properties_of(content).value(queue, name):
        return resolved.effective
    for text, recipe in content.tree.composition.texts_for(queue.address(name)):
        note = " ← ".join(filter(None, [recipe.preset, recipe.expression]))
        refused = (Candidate(queue.path, text, CandidateStatus.INVALID, recipe.error),) if recipe.error else ()
        return Resolved(text, Source.PRESET if recipe.preset else Source.OWN, note, refused)
    return None


def invalid_candidate(resolved: Resolved | None) -> Candidate | None:
    """The text that would win if the scheduler could read it. The resolved value then only stands in."""
    candidates = resolved.candidates if resolved else ()
    first = next((each for each in candidates if each.status in (CandidateStatus.WINS, CandidateStatus.INVALID)), None)
    return first if first and first.status is CandidateStatus.INVALID else None


def granted_by(resolved: Resolved | None) -> str:
    """For a value that others add to, such as an ACL: the note that names them."""
    is_added_to = resolved and any(each.status is CandidateStatus.ADDS for each in resolved.candidates)
    return resolved.note if resolved and is_added_to and resolved.source is not Source.DERIVED else ""


def displayed_text(resolved: Resolved | None) -> str | None:
    return invalid.text if (invalid := invalid_candidate(resolved)) else resolved.text if resolved else None


def differ(first: Resolved | None, second: Resolved | None) -> bool:
    if invalid_candidate(first) or invalid_candidate(second):
        return displayed_text(first) != displayed_text(second)
    return not same_value(first, second)


def make_cell(scope: Scope, queue: Queue, name: str) -> ValueCell:
    now, old_queue = effective_value(scope.content, queue, name), scope.on_base(queue.path)
    then = effective_value(scope.base, old_queue, name) if scope.base and old_queue else now
    return ValueCell(
        resolved=now,
        url=scope.queues.with_query(queue=queue.path, open=name),
        unread=properties_of(scope.content).why_unread(queue, name),
        changed=differ(then, now),
        before=displayed_text(then),
        source_before=then.source if then and now and then.source is not now.source else "",
    )
