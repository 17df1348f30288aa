"""Reports the values that YARN would fail to parse."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.caveats import unknown_variable_finding
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.resolve.config import VariableScope
from queueconf.schedulers.yarn.resolve.lookup import variant_name
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.property_row import Property
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values import types

_SETTABLE = [row for row in PROPERTIES if row.lookup]


def check_parses(
    tree: YarnTree,
    key: str,
    value_type: types.ValueType,
    *,
    queue: str = "",
    context: types.ParseContext | None = None,
    site: bool = False,
    variables: VariableScope = VariableScope.ALL,
) -> Iterator[Finding]:
    """Reports a key whose value does not parse as `value_type`, or names a class from outside Hadoop."""
    config = tree.config
    raw = (config.site.set if site else config.raw).get(key)
    if raw is None:
        return
    try:
        value = value_type.parse(config.expand(raw, variables), context or tree.parse_context)
    except types.IgnoredValue:
        return
    except types.BadValue as error:
        if key in config.unresolved and variables is VariableScope.ALL:
            yield unknown_variable_finding(tree, key, site=site)
        else:
            yield make_finding(tree, error.code, f"{error}{_advice(tree, raw, error)}", queue, key, site=site)
        return
    if value_type.names_class and isinstance(value, str) and types.is_custom_class(value):
        message = f"{value} is not part of Hadoop. queueconf cannot tell whether it loads, or what it does."
        yield make_finding(tree, "not-modelled", message, queue, key, site=site)


def _advice(tree: YarnTree, raw: str, error: types.BadValue) -> str:
    if tree.config.core_site_keys and "${" in raw:
        return f" A refresh does not read the variables of {keys.CORE_FILE}."
    if error.code == "unknown-resource" and not tree.calculator.dominant:
        return " The default calculator allows no others."
    return ""


def _rows_to_check(queue: YarnQueue) -> list[Property]:
    """A static queue has no templates, so only the few keys that it sets need a look."""
    raw, prefix, version = queue.tree.config.raw, queue.key(""), queue.tree.spec.version
    rows = _SETTABLE
    if not (queue.dynamic or queue.own_weighted_users):
        has_labels = len(queue.labels) > 1
        rows = [row for row in rows if prefix + row.name in raw or (has_labels and row.per_label)]
    return [row for row in rows if version in row.versions]


def check_own_values(queue: YarnQueue) -> Iterator[Finding]:
    """Checks each key of the queue, or of its templates, that YARN parses while it builds the queue."""
    users = queue.own_weighted_users
    for row in _rows_to_check(queue):
        labels = queue.labels if row.per_label else ("",)
        for variant in users if row.name == keys.USER_WEIGHT else labels:
            own = queue.own_key_in_force(variant_name(row, variant))
            if own is None or own.text or not queue.is_in_scope(row.parsed_on or row.on):
                continue
            if row.name in keys.ALLOCATION_PARTS and queue.has_own("maximum-allocation"):
                continue
            context = queue.parse_context(variant if row.per_label else "")
            yield from check_parses(
                queue.tree, own.key, row.type, queue=queue.path, context=context, variables=own.variables
            )
