"""How one revision led to another."""

from queueconf.core.edits import Edit, edits_from_json
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Revision


def edits_published_between(older: Revision, newer: Revision) -> list[Edit]:
    """The edits that turn the one into the other. Each published change rests on the revision before its own."""
    changes = Change.objects.filter(
        cluster=newer.cluster_id, revision__number__gt=older.number, revision__number__lte=newer.number
    )
    stored = changes.order_by("revision__number").values_list("edits_json", flat=True)
    return [edit for text in stored for edit in edits_from_json(text)]
