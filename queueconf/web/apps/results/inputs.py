"""Hands work's inputs to the worker. A spec travels as its revision and edits where it has those, and else whole."""

from dataclasses import replace
from typing import Any, NamedTuple

from queueconf.core.edits import apply_edits, edits_from_json
from queueconf.core.spec.model import Spec
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, Source, evaluate_by_digest
from queueconf.evaluation.packing import pack, unpack
from queueconf.evaluation.work import Work
from queueconf.web.apps.clusters.models import Revision


class SentSpec(NamedTuple):
    digest: str
    source: Source | Spec

    def content(self) -> EvaluatedSpec:
        source = self.source
        if isinstance(source, Spec):
            return evaluate_by_digest(self.digest, lambda: source)
        return evaluate_by_digest(self.digest, lambda: _spec_from(source), source)


def contents_of(work: Work[Any]) -> dict[str, EvaluatedSpec]:
    """Returns the specs that the work is about, by the names of its fields."""
    return {name: value for name, value in vars(work).items() if isinstance(value, EvaluatedSpec)}


def pack_inputs(work: Any) -> bytes:
    sent = {name: SentSpec(each.digest, each.source or each.spec) for name, each in contents_of(work).items()}
    return pack(replace(work, **sent))


def unpack_inputs(packed: bytes) -> Work[Any]:
    sent = unpack(packed)
    contents = {name: value.content() for name, value in vars(sent).items() if isinstance(value, SentSpec)}
    work: Work[Any] = replace(sent, **contents)
    return work


def _spec_from(source: Source) -> Spec:
    revision = Revision.objects.filter(cluster=source.cluster, digest=source.revision_digest).earliest("number")
    return apply_edits(revision.content.spec, edits_from_json(source.edits_json))
