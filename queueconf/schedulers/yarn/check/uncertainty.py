"""Decides whether an error depends on input that was not supplied. If it does, it is reported as a warning."""

import re

from queueconf.core.resources.amounts import Resources
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve import resourcemanagers
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.scheduler_wide import CAPACITY_SCHEDULER, SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_AMOUNT_ERRORS = ("absolute-sum", "guarantee-above-maximum", "maximum-above-parent")
_V1_ERRORS = ("bad-v1-template", "refresh-v1-parent")
# Maps a key's ending to the errors that depend on its value. None means all, since such a key shapes the tree.
_ERRORS_BY_KEY_ENDING: dict[str, tuple[str, ...] | None] = {
    r"\.queues|(creation-v2|child-queue|queue-mode)\.enabled|reservable|calculator|resource-types": None,
    r"capacity(-sum)?": (*_AMOUNT_ERRORS, *_V1_ERRORS, "capacity-sum", "mixed-capacity", "label-not-on-parent"),
    r"\.state": ("running-under-stopped", "refresh-removes-queue", "refresh-changes-kind"),
    r"node-labels|label-expression": ("labels-beyond-parent", "default-label-inaccessible", *_V1_ERRORS),
    r"allocation(-mb|-vcores)?": ("allocation-range", "allocation-above-cluster", "refresh-shrinks-allocation"),
    r"lifetime": ("lifetime-above-maximum",),
    r"limit-percent": ("user-weight-range",),
    r"queue-mappings|rule-json|rule-format|placement-rules(\.app-name)?": ("bad-rule", "bad-rule-target"),
}
# The keys whose change takes a restart. The list of monitors is not one: a refresh starts and stops those.
READ_AT_START = [name for name, row in SCHEDULER_WIDE.items() if row.needs_restart and name != keys.MONITOR_POLICIES]
# A change to these may lower a maximum allocation that we do not know, which a refresh refuses.
_ALLOCATION = re.compile(r"\.(minimum|maximum)-allocation(-mb|-vcores)?$")


def can_cause_error(key: str, code: str = "") -> bool:
    """Whether a well-formed value of this key can cause the error `code`, or any error if no code is given."""
    return any(
        re.search(f"({ending})$", key) and (not code or codes is None or code in codes)
        for ending, codes in _ERRORS_BY_KEY_ENDING.items()
    )


def conflicting_site_keys(tree: YarnTree) -> dict[str, str]:
    """Maps each key that parts of the ResourceManager see differently to the reason.

    Those parts read the site files in different orders.
    """
    site, found = tree.config.at_start.site, {}
    for key in site.set.keys() & {*site.sources, *site.shadowed}:
        texts = {tree.config.site_file_of(key): site.set[key], **site.shadowed.get(key, {})}
        if texts.get(keys.RESOURCE_TYPES_FILE, site.set[key]) != site.set[key] and key not in site.final:
            found[key] = f"{key} differs between {' and '.join(texts)}"
        elif [*texts] == [keys.CORE_FILE] and re.match(r"yarn\.scheduler\.m..imum-allocation", key):
            found[key] = f"{key} is set in {keys.CORE_FILE}"
    return found


def why_unsure(tree: YarnTree, queue: str, code: str = "", at_key: str = "") -> str:
    """Returns why an error about this queue may be wrong, as a clause, or "" if it rests only on what was supplied."""
    config, paths = tree.config, tree.spec.paths
    if tree.get(keys.SCHEDULER_CLASS) != CAPACITY_SCHEDULER:
        return "the ResourceManager runs another scheduler"
    if config.imported.missing:
        return f"{config.imported.missing[0].href} was not given"
    if disputed := [why for key, why in conflicting_site_keys(tree).items() if can_cause_error(key, code)]:
        return min(disputed)
    if tree.calculator.dominant and not config.knows_resource_types:
        if code in _AMOUNT_ERRORS and (names := config.custom_resources_in("capacity")):
            return f"{min(names)} counts only if {keys.RESOURCE_TYPES_FILE} lists it, and in the unit given there"
        if code == "mixed-capacity" and config.has_weight_vector:
            return f"a vector is a weight only if it names every resource of {keys.RESOURCE_TYPES_FILE}"
    for key, variable in config.unresolved.items():
        other = keys.address_of(key, tree.spec).queue
        is_related = not (queue and other) or paths.is_within(queue, other) or paths.is_within(other, queue)
        if key == at_key or (is_related and can_cause_error(key, code)):
            return f"${{{variable}}} is unknown"
    return ""


def why_size_decides(tree: YarnTree, first: Resources, second: Resources) -> str:
    """Returns a clause if which amount is larger depends on the cluster's unknown size, and otherwise "".

    That is so in a refresh, which compares dominant shares of the nodes.
    """
    if not (tree.running and tree.size_assumed and tree.calculator.dominant):
        return ""
    if tree.calculator.fits(first, second) or tree.calculator.fits(second, first):
        return ""
    return "a refresh compares shares of the cluster, whose size was not given"


def unverifiable_site_changes(before: Config, after: Config) -> list[str]:
    """Returns the site keys that only one of the two configurations supplies, and whose change may take a restart."""
    return [
        key
        for key in before.site.set | after.site.set
        if before.knows(key) != after.knows(key)
        and (key in READ_AT_START or resourcemanagers.ADDRESS_KEY.fullmatch(key) or _ALLOCATION.search(key))
    ]
