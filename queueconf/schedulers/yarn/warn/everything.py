"""Runs every warning."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn.check.codes import finding
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn import (
    access,
    labels,
    limits,
    misplaced,
    placeholders,
    placement,
    rehearsal,
    rule_slips,
    separators,
    shares,
    templates,
    texts,
    units,
    unread,
)
from queueconf.schedulers.yarn.warn.concern import merged
from queueconf.schedulers.yarn.warn.survey import Survey
from queueconf.schedulers.yarn.warn.trial import with_safe_fixes

# The gravest first, then causes before the effects that they may have.
CHECKS = (
    rehearsal.first_jobs,
    separators.in_queue_lists,
    unread.scheduler_keys,
    unread.other_keys,
    misplaced.other_version,
    misplaced.site_only,
    misplaced.wrong_kind,
    texts.duplicates,
    texts.booleans,
    texts.invisible_characters,
    placeholders.mistaken_placeholders,
    separators.mistaken_separators,
    rule_slips.mistaken_rules,
    units.mistaken_units,
    units.units_on_counts,
    units.fractions_for_capacities,
    texts.voided_capacities,
    texts.unlisted_resources,
    texts.zero_allocations,
    access.acls,
    access.open_admin_acl,
    templates.unused,
    placement.unused_rules,
    placement.unreachable_rules,
    placement.ambiguous_names,
    placement.no_default_queue,
    placement.unreached_v1_parents,
    labels.unused,
    shares.zeroed_by_ancestor,
    shares.zero_guarantees,
    shares.above_maximum,
    shares.inaccessible_labels,
    limits.am_limits,
    limits.stranding_user_limits,
)


def warnings(tree: YarnTree) -> Iterator[Finding]:
    survey = Survey(tree)
    concerns = merged((each for check in CHECKS for each in check(survey)), tree.spec.waivers)
    for each in with_safe_fixes(tree, concerns):
        yield finding(
            tree, each.code, each.message, each.queue, each.key, each.fix, site=each.site, condition=each.condition
        )
