"""Nodes whose label no queue has a share of."""

from collections.abc import Iterator

from queueconf.core.text.words import did_you_mean, format_count
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts


def labels_without_capacity(survey: TreeFacts) -> Iterator[DraftWarning]:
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
            f"The label {label} is on {format_count(count, 'node')}, but no queue has capacity on it, "
            f"so no job that asks for it can run.{did_you_mean(label, sorted(configured - on_nodes - {''}))}"
        )
        yield DraftWarning(
            "unused-label", message, keys.ROOT, tree.root.key(keys.with_label(label, "capacity")), cause=""
        )
