"""Builds a long history quickly."""

from queueconf.core.edits import apply_edits, edits_to_json
from queueconf.web.apps.changes.models import ChangeState


def publish_directly(cast, edits, title="A change"):
    """Stores the rows that publishing would, but skips its checks and its bundle."""
    base = cast.latest
    spec = apply_edits(base.content.spec, edits)
    shared = {"title": title, "digest": spec.digest()}
    revision = cast.cluster.revisions.create(
        number=base.number + 1, spec_json=spec.to_json(), approved=True, published_by=cast.approver, **shared
    )
    cast.cluster.changes.create(
        number=cast.cluster.changes.count() + 1,
        state=ChangeState.PUBLISHED,
        author=cast.editor,
        base=base,
        revision=revision,
        edits_json=edits_to_json(edits),
        step_sizes=[len(edits)],
        **shared,
    )
    return revision
