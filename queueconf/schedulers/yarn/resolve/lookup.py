"""Looks a property up for one queue by the steps of its table row: own key, scheduler-wide key, parent, default."""

from typing import TYPE_CHECKING

from queueconf.core.results.provenance import Resolved, Source
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.property_row import LookupStep, Property
from queueconf.schedulers.yarn.resolve.templates import TEMPLATE_ONLY
from queueconf.schedulers.yarn.resolve.value_chain import CandidateKey, ValueChain
from queueconf.schedulers.yarn.values.types import IgnoredValue, ParseContext

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def variant_name(row: Property, variant: str) -> str:
    """Returns a row's name with the `variant` filled in: the label of a per-label row, or the user of a weight."""
    return row.name.replace("<user>", variant) if row.name == keys.USER_WEIGHT else keys.with_label(variant, row.name)


def own_chain(queue: "YarnQueue", row: Property, variant: str = "") -> ValueChain:
    """Starts a chain with the queue's own key, or with the templates that stand in for it on a dynamic queue."""
    chain = ValueChain(queue.tree.config, row.type, queue.parse_context(variant if row.per_label else ""))
    chain.look_at_first(queue.candidate_keys(variant_name(row, variant)))
    return chain


def look_up(queue: "YarnQueue", row: Property, variant: str = "", *, parent_blocked: str = "") -> Resolved:
    """Resolves a property by all its steps. `parent_blocked` says why the parent's value is not inherited, if so."""
    chain = own_chain(queue, row, variant)
    if LookupStep.UNLABELLED in row.lookup and variant:
        chain.look_at_first(
            key._replace(where=f"{key.where}, for all labels") for key in queue.candidate_keys(row.name)
        )
    if LookupStep.GLOBAL in row.lookup:
        blocked = TEMPLATE_ONLY if queue.sees_template_only else ""
        chain.look(
            CandidateKey("scheduler-wide", keys.PREFIX + row.name, Source.GLOBAL, blocked=blocked, type=row.global_type)
        )
    if LookupStep.PARENT in row.lookup and queue.parent:
        chain.inherit(queue.parent.path, queue.parent.inheritable(row, variant), parent_blocked)
        if chain.decided:
            return chain.result()
    default = row.default if queue.parent or row.root_default is None else row.root_default
    return chain.default(parsed_default(row, default, queue.tree.parse_context))


def parsed_default(row: Property, default: str | None, context: ParseContext) -> object:
    try:
        return None if default is None else row.type.parse(default, context)
    except IgnoredValue:
        return -1  # What YARN holds for a number that nobody set.
