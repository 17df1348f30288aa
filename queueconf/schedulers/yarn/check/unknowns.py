"""Says where an answer is incomplete, so that queueconf never guesses in silence."""

from collections.abc import Iterator
from dataclasses import replace

from queueconf.core.findings import Finding
from queueconf.schedulers.yarn.check.codes import finding
from queueconf.schedulers.yarn.resolve.scheduler_wide import CAPACITY_SCHEDULER
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def missing_includes(tree: YarnTree) -> Iterator[Finding]:
    for each in tree.config.imported.missing:
        meanwhile = "its fallback is used" if each.fallback else "it counts as empty"
        message = f"{each.href} is included here, but was not imported. Until it is, {meanwhile}."
        yield replace(finding(tree, "not-supplied", message), file=each.file, line=each.line)


def beyond_the_model(tree: YarnTree) -> Iterator[Finding]:
    if (scheduler := tree.get(key := "yarn.resourcemanager.scheduler.class")) != CAPACITY_SCHEDULER:
        message = f"The ResourceManager runs {scheduler}. These answers are the Capacity Scheduler's."
        yield finding(tree, "not-modelled", message, key=key, site=True)
    for resource in tree.reading.resource_names[2:]:
        if tree.text(key := f"yarn.resource-types.{resource}.units"):
            message = f"queueconf counts {resource} as plain numbers, and converts nothing to or from its unit."
            yield finding(tree, "not-modelled", message, key=key)
    given = {name for total in tree.spec.partitions().values() for name in total}
    for resource in sorted(given.difference(tree.reading.resource_names)):
        message = f"The nodes have {resource}, but yarn.resource-types does not list it, so it is left out."
        yield finding(tree, "not-modelled", message, key="yarn.resource-types", site=True)


def live_queues_left_out(tree: YarnTree) -> Iterator[Finding]:
    tree = tree.running or tree
    if lost := [each.path for each in tree.spec.live or () if each.dynamic and not tree.find(each.path)]:
        others = f" and {len(lost) - 1:,} more" * (len(lost) > 1)
        message = (
            f"The saved reply has {lost[0]}{others}, which this configuration would not create. Shares leave that out."
        )
        yield finding(tree, "not-modelled", message)


def twins(running: YarnTree) -> Iterator[Finding]:
    """A job that asks by a partial path can make YARN create a second queue with the path of one that exists."""
    seen = set()
    for each in running.spec.live or ():
        if each.dynamic and (each.path in seen or ((queue := running.find(each.path)) and not queue.dynamic)):
            message = (
                f"The saved reply has a dynamic {each.path} beside another queue with that path. "
                "Unless the reply is out of date, a refresh may be refused or lose queues; restart instead."
            )
            yield finding(running, "not-modelled", message, each.path)
        seen.add(each.path)
