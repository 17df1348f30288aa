"""Lists how the Hadoop versions differ in behaviour. The property tables say which properties each version has."""

from dataclasses import dataclass, replace

SINCE_3_4 = ("3.4", "3.5")
ONLY_3_3 = ("3.3",)
EVERY_VERSION = ONLY_3_3 + SINCE_3_4


@dataclass(frozen=True, eq=False)
class Release:
    """One Hadoop version's behaviour, as flags. The defaults are those of 3.4, and "before" means 3.3."""

    version: str
    # Capacities may be weights or vectors, and an amount with an unknown unit is ignored instead of refused.
    has_weights: bool = True
    # One rule engine runs all formats. Before, each kind of mapping had its own class, with its own behaviour.
    has_rule_engine: bool = True
    # A queue may be guaranteed more than its maximum, and siblings may add up to 0.
    has_lenient_sums: bool = True
    # Root has a key for every label that any key names, and a key is checked even if no queue reads it.
    indexes_labels: bool = True
    # A queue works out its own share and limits. Before, its parent did, and only for the parent's labels.
    queues_compute_own_share: bool = True
    # A v1 leaf sees the whole configuration, and is not held to its application limits. Before, it saw its template.
    has_full_v1_leaves: bool = True
    # A user limit factor of -1 is no limit, and in a leaf with no guarantee no factor limits resources.
    has_unlimited_factor: bool = True
    # global-queue-max-application stays within the cluster's total.
    caps_limit_for_each_queue: bool = True
    # Brackets make a queue absolute even if its amounts are dropped.
    absolute_by_spelling: bool = True
    # Root needs no listed child if it creates queues.
    allows_childless_root: bool = True
    # The scheduler-wide max-parallel-apps is not read for a queue that has its own.
    reads_parallel_limit_lazily: bool = True
    # The scheduler-wide application limits are read for a leaf that has its own, too.
    reads_application_limits_always: bool = True
    # A priority ACL is capped by the scheduler's view of the cluster's maximum. Before, by yarn-site.xml's alone.
    caps_priority_by_own_file: bool = True
    # A user's record that was dropped too early is made again. Before, YARN could fail on finding none.
    keeps_user_records: bool = True
    # Wildcard v2 templates apply to a plan queue's default child.
    templates_reach_reservations: bool = True
    # A leaf may become a parent that is stopped in any way, not only by STOPPED in its own key.
    converts_by_resolved_state: bool = True
    # A placed application is known by its queue's full path, and a path that it asks for can be created.
    identifies_queues_by_path: bool = True
    # Root's default lifetime is neither checked against its maximum nor replaced by it.
    exempts_root_lifetime: bool = True
    # A user's name in a weight key may hold more than letters, digits and underscores.
    weighs_any_user: bool = True
    # A childless queue that is both reservable and a v1 parent is a plan queue, not a refusal.
    plan_beats_v1: bool = False
    # How far a v1 parent may hand out more than it has.
    v1_tolerance: float = 0.001
    # Amounts with no memory still make a queue absolute, and still form a vector.
    keeps_zero_amounts: bool = False
    # A missing queue is created before the scheduler's other checks, to look up its lifetime.
    creates_queue_before_checks: bool = False


_3_4 = Release("3.4")
RELEASES = {
    "3.3": Release(
        "3.3",
        has_weights=False,
        has_rule_engine=False,
        has_lenient_sums=False,
        indexes_labels=False,
        queues_compute_own_share=False,
        has_full_v1_leaves=False,
        has_unlimited_factor=False,
        caps_limit_for_each_queue=False,
        absolute_by_spelling=False,
        allows_childless_root=False,
        reads_parallel_limit_lazily=False,
        reads_application_limits_always=False,
        caps_priority_by_own_file=False,
        keeps_user_records=False,
        templates_reach_reservations=False,
        converts_by_resolved_state=False,
        identifies_queues_by_path=False,
        exempts_root_lifetime=False,
        weighs_any_user=False,
        plan_beats_v1=True,
        v1_tolerance=0.0001,
    ),
    "3.4": _3_4,
    "3.5": replace(_3_4, version="3.5", keeps_zero_amounts=True, creates_queue_before_checks=True),
}
