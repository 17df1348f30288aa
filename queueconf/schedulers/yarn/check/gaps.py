"""Which refusals could rest on something that was not supplied, and so are no errors."""

import re

from queueconf.core.resources import Resources
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.scheduler_wide import CAPACITY_SCHEDULER, SCHEDULER_CLASS
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_DECISIVE = re.compile(
    r"(\.queues|capacity|\.state|node-labels|label-expression|(creation-v2|child-queue|queue-mode)\.enabled|reservable"
    r"|capacity-sum|allocation(-mb|-vcores)?|lifetime|limit-percent|calculator|resource-types|queue-mappings"
    r"|rule-json|rule-format|placement-rules(\.app-name)?)$"
)


def is_decisive(key: str) -> bool:
    """Whether YARN's checks use its value. Any other value only has to parse."""
    return bool(_DECISIVE.search(key))


def disputed_keys(tree: YarnTree) -> dict[str, str]:
    """By key, why parts of the ResourceManager see different values. Each reads the site's files in its own order."""
    site, found = tree.config.at_start.site, {}
    for key in site.set.keys() & {*site.sources, *site.shadowed}:
        texts = {tree.config.site_file_of(key): site.set[key], **site.shadowed.get(key, {})}
        if texts.get(keys.RESOURCE_TYPES_FILE, site.set[key]) != site.set[key] and key not in site.final:
            found[key] = f"{key} differs between {' and '.join(texts)}"
        elif [*texts] == [keys.CORE_FILE] and re.match(r"yarn\.scheduler\.m..imum-allocation", key):
            found[key] = f"{key} is set in {keys.CORE_FILE}"
    return found


def why_unsure(tree: YarnTree, queue: str) -> str:
    """A clause, or "" if a refusal about this queue rests only on what was supplied."""
    config, paths = tree.config, tree.spec.paths
    if tree.get(SCHEDULER_CLASS) != CAPACITY_SCHEDULER:
        return "the ResourceManager runs another scheduler"
    if config.imported.missing:
        return f"{config.imported.missing[0].href} was not given"
    if disputed := disputed_keys(tree):
        return min(disputed.values())
    for key, variable in config.unresolved.items():
        other = keys.address_of(key, tree.spec).queue
        if is_decisive(key) and (
            not (queue and other) or paths.is_within(queue, other) or paths.is_within(other, queue)
        ):
            return f"${{{variable}}} is unknown"
    return ""


def size_decides(tree: YarnTree, first: Resources, second: Resources) -> str:
    """A clause, or "". A refresh compares dominant shares of the nodes, so each amount may be the larger one."""
    if not (tree.running and tree.size_assumed and tree.calculator.dominant):
        return ""
    if tree.calculator.fits(first, second) or tree.calculator.fits(second, first):
        return ""
    return "a refresh compares shares of the cluster, whose size was not given"
