"""Lists every check that can give a warning, and runs them on a tree."""

from collections.abc import Callable, Iterable, Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn import (
    failing_first_jobs,
    ineffective_rules,
    misplaced_keys,
    misread_values,
    open_acls,
    rule_typos,
    tight_limits,
    unfilled_placeholders,
    unread_keys,
    unusable_capacity,
    unused_templates,
    wrong_separators,
    wrong_units,
)
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts
from queueconf.schedulers.yarn.warn.common.postprocessing import drop_unsafe_fixes, merge_repeats

# The gravest first, then causes before the effects that they may have.
CHECKS: tuple[Callable[[TreeFacts], Iterable[DraftWarning]], ...] = (
    failing_first_jobs.first_job_failures,
    wrong_separators.missing_commas_in_queue_lists,
    unread_keys.unread_scheduler_keys,
    unread_keys.keys_without_prefix,
    misplaced_keys.keys_of_other_versions,
    misplaced_keys.site_only_keys,
    misplaced_keys.keys_on_wrong_kind_of_queue,
    misread_values.losing_duplicates,
    misread_values.invalid_booleans,
    misread_values.invisible_characters,
    unfilled_placeholders.mistaken_placeholders,
    wrong_separators.mistaken_separators,
    rule_typos.mistaken_rules,
    wrong_units.mistaken_units,
    wrong_units.mistaken_memory_units,
    wrong_units.units_on_counts,
    wrong_units.fractions_for_capacities,
    misread_values.voided_capacities,
    misread_values.unlisted_resources,
    misread_values.zero_allocations,
    misread_values.zero_allocation_parts,
    open_acls.ineffective_acls,
    open_acls.open_admin_acl,
    unused_templates.ineffective_templates,
    ineffective_rules.unused_rules,
    ineffective_rules.unreachable_rules,
    ineffective_rules.ambiguous_names,
    ineffective_rules.no_default_queue,
    ineffective_rules.unreached_v1_parents,
    unusable_capacity.labels_without_capacity,
    unusable_capacity.zeroed_by_ancestor,
    unusable_capacity.zero_guarantees,
    unusable_capacity.capacities_above_maximum,
    unusable_capacity.inaccessible_labels,
    tight_limits.tight_am_limits,
    tight_limits.tight_user_limits,
)


def find_warnings(tree: YarnTree) -> Iterator[Finding]:
    facts = TreeFacts(tree)
    drafts = merge_repeats((draft for check in CHECKS for draft in check(facts)), tree.spec.waivers)
    for draft in drop_unsafe_fixes(tree, drafts):
        yield make_finding(
            tree,
            draft.code,
            draft.message,
            draft.queue,
            draft.key,
            draft.fix,
            site=draft.site,
            condition=draft.condition,
        )
