"""One property across many queues."""

from collections.abc import Sequence

from queueconf.core.protocols.scheduler import Field, Queue, Tree
from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.core.results.provenance import Resolved
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.in_effect import field_value
from queueconf.schedulers.yarn.editors.judge import YarnJudge
from queueconf.schedulers.yarn.files.vet import is_own_key
from queueconf.schedulers.yarn.resolve import special
from queueconf.schedulers.yarn.resolve.lookup import USER_WEIGHT, name_for
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.table import Kind, On, field_for
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.capacity import Capacity, Mode
from queueconf.schedulers.yarn.warn.anatomy import TEMPLATES

_MODES = (Mode.PERCENT, Mode.WEIGHT, Mode.ABSOLUTE)


class YarnProperties:
    usual = (
        "capacity",
        "maximum-capacity",
        "guaranteed-resources",
        "user-limit-factor",
        "maximum-applications",
        "state",
    )

    def offered(self, tree: Tree) -> Sequence[Field]:
        assert isinstance(tree, YarnTree)
        rows = [first for first, *_ in tree.rows.values()]
        users = sorted({user for users in tree.config.weighted_users_by_path.values() for user in users})
        plain = [
            field_for(row, name_for(row, user)) for row in rows for user in (users if row.name == USER_WEIGHT else [""])
        ]
        labelled = [(row, label) for label in tree.partitions if label for row in rows if row.per_label]
        return plain + [field_for(row, name_for(row, label), label) for row, label in labelled]

    def value(self, queue: Queue, name: str) -> Resolved | None:
        assert isinstance(queue, YarnQueue)
        return field_value(queue, name)

    def why_unread(self, queue: Queue, name: str) -> str:
        assert isinstance(queue, YarnQueue)
        if name == keys.LABELS and not queue.parent:
            return "root can always use every label"
        if template := next((each for each in TEMPLATES if name.startswith(f"{each}.")), None):
            readers = On.V1_PARENTS if template == keys.V1_TEMPLATE else On.V2_PARENTS
            return "" if queue.is_one_of(readers) else f"YARN reads it only on {readers}"
        rows = queue.tree.rows.get(name.split(".", 2)[-1] if name.startswith(keys.LABELS + ".") else name, ())
        if not rows or any(queue.is_one_of(row.on) for row in rows):
            return ""
        is_handed_down = queue.kind is Kind.PLAN and rows[0].rule is special.from_plan
        return "" if is_handed_down else f"YARN reads it only on {rows[0].on}"

    def amount(self, value: object) -> tuple[float, ...] | None:
        """Percentages, weights and amounts do not compare, so each kind keeps together."""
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

    def judge(self, old: Tree, new: Tree) -> YarnJudge:
        assert isinstance(old, YarnTree)
        assert isinstance(new, YarnTree)
        return YarnJudge(old, new)
