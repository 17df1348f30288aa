"""Hands work's inputs to the worker. A spec travels as its revision and edits where it has those, and else whole."""

from dataclasses import replace
from typing import Any, NamedTuple

from queueconf.core.edits import apply_edits, edits_from_json
from queueconf.core.spec.model import Spec
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, StoredAs, evaluate_by_digest, evaluate_stored
from queueconf.evaluation.packing import pack, unpack
from queueconf.evaluation.work import Work
from queueconf.web.apps.clusters.models import Revision


class OtherContent(Exception):
    """A spec's revision and edits do not give the content that was asked about."""


class SentSpec(NamedTuple):
    digest: str
    sent_as: StoredAs | Spec

    def content(self) -> EvaluatedSpec:
        sent_as = self.sent_as
        if isinstance(sent_as, Spec):
            return evaluate_by_digest(self.digest, lambda: sent_as)
        content = evaluate_stored(self.digest, sent_as, lambda: _spec_from(sent_as))
        if content.actual_digest != self.digest:
            raise OtherContent
        return content


def contents_of(work: Work[Any]) -> dict[str, EvaluatedSpec]:
    """Returns the specs that the work is about, by the names of its fields."""
    return {name: value for name, value in vars(work).items() if isinstance(value, EvaluatedSpec)}


def pack_inputs(work: Any) -> bytes:
    sent = {name: SentSpec(each.actual_digest, each.stored_as or each.spec) for name, each in contents_of(work).items()}
    return pack(replace(work, **sent))


def unpack_inputs(packed: bytes) -> Work[Any]:
    sent = unpack(packed)
    contents = {name: value.content() for name, value in vars(sent).items() if isinstance(value, SentSpec)}
    work: Work[Any] = replace(sent, **contents)
    return work


def _spec_from(stored_as: StoredAs) -> Spec:
    revisions = Revision.objects.filter(cluster=stored_as.cluster, digest=stored_as.revision_digest)
    if (revision := revisions.first()) is None:
        raise OtherContent
    if stored_as.edits_json == "[]":
        return Spec.from_json(revision.spec_json)
    return apply_edits(revision.content.spec, edits_from_json(stored_as.edits_json))
