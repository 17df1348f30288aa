"""Nodes whose label no queue has a share of."""

from collections.abc import Iterator

from queueconf.core.text.words import counted, suggestion
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.warn.concern import Concern
from queueconf.schedulers.yarn.warn.survey import Survey


def unused(survey: Survey) -> Iterator[Concern]:
    """Access alone is not enough: without a key for the label, a queue's maximum on it is 0."""
    tree = survey.tree
    by_path = tree.config.labels_by_path
    configured = {label for path, labels in by_path.items() if path != keys.ROOT for label in labels}
    on_nodes = {group.label for group in tree.spec.nodes if group.count}
    # New queues take their parent's labels, and root may be that parent.
    if tree.root.creates_queues:
        configured.update(tree.root.labels)
    for label in sorted(on_nodes - configured - {""}):
        count = sum(group.count for group in tree.spec.nodes if group.label == label)
        message = (
            f"The label {label} is on {counted(count, 'node')}, but no queue has capacity on it, "
            f"so no job that asks for it can run.{suggestion(label, sorted(configured - on_nodes - {''}))}"
        )
        yield Concern("unused-label", message, keys.ROOT, tree.root.key(keys.labelled(label, "capacity")), cause="")
