"""Whether a change still does what a reviewer objected to.

The change keeps the edits that each reviewer saw, and a rebase carries them along, so the contents can be compared.
"""

from queueconf.core.changes.merge import merge_overwriting
from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import apply_edits, edits_from_json, edits_to_json, phrases
from queueconf.web.apps.changes.lineage import edits_published_between
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Revision


def is_unchanged_since_objection(change: Change, reviewer: str) -> bool:
    """Comments and layout do not count, since a rebase can store the same file in another form."""
    seen = apply_edits(change.base.content.spec, edits_from_json(change.objected_edits[reviewer]))
    return all(each.subject == phrases.LAYOUT for each in spec_differences(seen, change.content.spec))


def rebased_edits(edits_json: str, base: Revision, onto: Revision) -> str:
    """They win every conflict, so that they still do what they did."""
    edits, published = edits_from_json(edits_json), edits_published_between(base, onto)
    merged = merge_overwriting(onto.content.scheduler, base.content.spec, edits, onto.content.spec, published)
    return edits_to_json(edit for step in merged.steps for edit in step)
