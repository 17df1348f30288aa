"""Implements the editor that shows and sets one property across many queues."""

from collections.abc import Sequence

from queueconf.core.protocols.tree import Field, Queue, Tree
from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.core.results.provenance import Resolved
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.comparison.comparer import YarnComparer
from queueconf.schedulers.yarn.editors.comparison.effective_values import field_value
from queueconf.schedulers.yarn.files.validation import is_own_key
from queueconf.schedulers.yarn.resolve import special_lookups
from queueconf.schedulers.yarn.resolve.key_parser import TEMPLATES
from queueconf.schedulers.yarn.resolve.lookup import variant_name
from queueconf.schedulers.yarn.resolve.property_row import QueueKind, QueueScope, field_for
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.capacity import Capacity, Mode

_MODES = (Mode.PERCENT, Mode.WEIGHT, Mode.ABSOLUTE)


class YarnProperties:
    """YARN's properties editor. The protocol documents each method."""

    default_columns = (
        "capacity",
        "maximum-capacity",
        "guaranteed-resources",
        "user-limit-factor",
        "maximum-applications",
        "state",
    )

    def all_fields(self, tree: Tree) -> Sequence[Field]:
        assert isinstance(tree, YarnTree)
        rows = [first for first, *_ in tree.rows.values()]
        users = sorted({user for users in tree.config.index.weighted_users_by_path.values() for user in users})
        plain = [
            field_for(row, variant_name(row, user))
            for row in rows
            for user in (users if row.name == keys.USER_WEIGHT else [""])
        ]
        labelled = [(row, label) for label in tree.partitions if label for row in rows if row.per_label]
        return plain + [field_for(row, variant_name(row, label), label) for row, label in labelled]

    def value(self, queue: Queue, name: str) -> Resolved | None:
        assert isinstance(queue, YarnQueue)
        return field_value(queue, name)

    def why_unread(self, queue: Queue, name: str) -> str:
        assert isinstance(queue, YarnQueue)
        if name == keys.LABELS and not queue.parent:
            return "root can always use every label"
        if template := next((part for part in TEMPLATES if name.startswith(f"{part}.")), None):
            readers = QueueScope.V1_PARENTS if template == keys.V1_TEMPLATE else QueueScope.V2_PARENTS
            return "" if queue.is_in_scope(readers) else f"YARN reads it only on {readers}"
        rows = queue.tree.rows.get(name.split(".", 2)[-1] if name.startswith(keys.LABELS + ".") else name, ())
        if not rows or any(queue.is_in_scope(row.on) for row in rows):
            return ""
        is_handed_down = queue.kind is QueueKind.PLAN and rows[0].rule is special_lookups.from_plan_queue
        return "" if is_handed_down else f"YARN reads it only on {rows[0].on}"

    def amount(self, value: object) -> tuple[float, ...] | None:
        """Returns a sort key for a capacity. Percentages, weights and amounts each sort among themselves."""
        if not isinstance(value, Capacity):
            return None
        if value.amounts:
            return _MODES.index(Mode.ABSOLUTE), value.amounts[MEMORY], value.amounts[VCORES]
        if value.brackets and MEMORY in value.vector:
            mode, amount = value.vector[MEMORY]
            return _MODES.index(mode), amount
        if value.weight is not None:
            return _MODES.index(Mode.WEIGHT), value.weight
        return _MODES.index(Mode.PERCENT), value.percent

    def fits_preset(self, name: str) -> bool:
        return is_own_key(name)

    def tree_comparer(self, old: Tree, new: Tree) -> YarnComparer:
        assert isinstance(old, YarnTree)
        assert isinstance(new, YarnTree)
        return YarnComparer(old, new)
