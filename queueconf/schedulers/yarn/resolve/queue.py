"""Defines YarnQueue, one queue of a resolved tree. It resolves each value on first use, and caches it."""

import math
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from queueconf.core.protocols.tree import Field, Highlight, Share
from queueconf.core.results.provenance import NO_LIMIT, FormulaInput, Resolved, Source
from queueconf.core.spec.model import Address
from queueconf.core.text.inputs import MAX_DEPTH, InputError
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve import (
    carryover,
    configured_shares,
    highlights,
    legacy_shares,
    lookup,
    templates,
    v1_parents,
    vector_shares,
)
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES, is_decided_by_own_text
from queueconf.schedulers.yarn.resolve.property_row import Property, QueueKind, QueueScope, field_for
from queueconf.schedulers.yarn.resolve.queue_kinds import SCOPE_TESTS, CreationMethod, kind_of, labels_of
from queueconf.schedulers.yarn.resolve.value_chain import CandidateKey
from queueconf.schedulers.yarn.values.types import ParseContext

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.tree import YarnTree

T = TypeVar("T")


class YarnQueue:
    """A queue as the ResourceManager holds it. `value` gives any property with its origin, and `get` the bare value."""

    def __init__(
        self,
        tree: "YarnTree",
        parent: "YarnQueue | None",
        name: str,
        creation_method: CreationMethod = CreationMethod.STATIC,
    ) -> None:
        self.tree = tree
        self.parent = parent
        self.name = name
        self.creation_method = creation_method
        self.path: str = f"{parent.path}.{name}" if parent else name
        self._key_prefix = keys.queue_key(self.path, "")
        self.depth: int = parent.depth + 1 if parent else 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"{self.path} is deeper than the limit of {MAX_DEPTH} levels.")
        self.is_v2_child: bool = creation_method in (CreationMethod.V2_LEAF, CreationMethod.V2_PARENT)
        self.is_v1_leaf: bool = creation_method is CreationMethod.V1_LEAF
        self.is_reservation: bool = creation_method is CreationMethod.RESERVATION
        self.dynamic: bool = creation_method is not CreationMethod.STATIC
        self.sees_template_only: bool = self.is_v1_leaf and not tree.release.has_full_v1_leaves
        self.child_names: Sequence[str] = () if self.dynamic else tree.config.layout.child_names.get(self.path, ())
        # Whether v2 creation is on. A v1 parent may have it too, though v1 wins.
        self.has_v2: bool = creation_method is CreationMethod.V2_PARENT or (
            not self.dynamic and keys.V2 + "enabled" in tree.rows and tree.is_true(self.key(keys.V2 + "enabled"))
        )
        self.kind: QueueKind = kind_of(self)
        self.is_leaf: bool = self.kind is QueueKind.LEAF
        self.is_v1_parent: bool = self.kind is QueueKind.MANAGED
        self.is_plan: bool = self.kind is QueueKind.PLAN
        # Set if this is a v2 leaf at a path where a v2 parent is or was, or the other way round.
        self.path_had_other_kind = False
        # The same queue before a refresh, where YARN updates it in place.
        self.before_refresh: YarnQueue | None = carryover.find_queue_before_refresh(self)
        # The labels that it has keys for, "" first.
        self.labels = labels_of(self)
        # Those labels, and any others on which YARN keeps figures for it.
        self.partitions: frozenset[str] = frozenset(self.labels).union(
            self.before_refresh.partitions if self.before_refresh else ()
        )
        if parent and self.dynamic and not self.is_reservation:
            self.partitions |= parent.partitions
        # These come from a snapshot or a simulation. `held_back` counts the applications that max-parallel-apps holds.
        self.live_state = ""
        self.applications: int = self.before_refresh.applications if self.before_refresh else 0
        self.held_back: int = self.before_refresh.held_back if self.before_refresh else 0
        self._listed_children: dict[str, YarnQueue] = {}
        self._child_queues: list[YarnQueue] | None = None
        self._values: dict[str, Resolved] = {}
        self._configured_shares: dict[str, configured_shares.ConfiguredShare] = {}
        self._cache: dict[tuple[object, str], Any] = {}
        self._generation = tree.generation
        self._folds: dict[tuple[object, str], tuple[object, int, Any]] = {}

    @cached_property
    def ledger(self) -> v1_parents.CapacityLedger:
        return v1_parents.CapacityLedger()

    @property
    def has_registered_acls(self) -> bool:
        """Whether its own ACLs count. YARN hands ACLs to its authorizer only at a start or a refresh."""
        return not self.dynamic or self.is_reservation or self.before_refresh is not None

    @property
    def unfunded_labels(self) -> Container[str]:
        """The labels on which its v1 parent had no capacity left for this leaf."""
        return self.parent.ledger.unfunded.get(self.name, ()) if self.parent else ()

    @property
    def child_queues(self) -> list["YarnQueue"]:
        """The children as YARN counts them: a name that is listed twice is here twice, and gets its share twice."""
        if self._child_queues is None:
            # Pages share a tree between threads, and results are kept by queue object, so each is made once.
            with self.tree.lock:
                if self._child_queues is None:
                    self._child_queues = self._make_children()
        return self._child_queues

    def listed_child(self, name: str) -> "YarnQueue":
        """Returns the child with one of `child_names`, without making its siblings."""
        return self._listed_children.get(name) or self._listed_children.setdefault(
            name, YarnQueue(self.tree, self, name)
        )

    def _make_children(self) -> list["YarnQueue"]:
        if self.is_plan:
            children = [YarnQueue(self.tree, self, f"{self.name}-default", CreationMethod.RESERVATION)]
        else:
            children = [self.listed_child(name) for name in self.child_names]
        return carryover.merge_children(self, self.before_refresh, children) if self.before_refresh else children

    @property
    def children(self) -> Sequence["YarnQueue"]:
        return list(dict.fromkeys(self.child_queues))

    @property
    def has_children(self) -> bool:
        return bool(self.child_names or self.child_queues)

    def lineage(self) -> Iterator["YarnQueue"]:
        """Yields this queue, then its ancestors up to root."""
        queue: YarnQueue | None = self
        while queue:
            yield queue
            queue = queue.parent

    def subtree(self) -> Iterator["YarnQueue"]:
        """Yields this queue, then all below it, parents before their children."""
        waiting = [self]
        while waiting:
            yield (queue := waiting.pop())
            waiting += reversed(queue.children)

    def drain(self) -> None:
        """Ends every application in this queue and below it, so that a draining queue becomes stopped."""
        for holder in [*self.lineage()][1:]:
            holder.applications -= self.applications
        for queue in self.subtree():
            queue.applications = queue.held_back = 0
            if queue.stopped:
                queue.live_state = carryover.STOPPED
                del queue._values["state"]
        self.tree.invalidate_shares()

    @property
    def summary(self) -> str:
        return self.share("").configured

    @property
    def creates_queues(self) -> bool:
        return self.is_v1_parent or self.is_in_scope(QueueScope.V2_PARENTS)

    @property
    def stopped(self) -> bool:
        return bool(self.get("state") != carryover.RUNNING)

    @property
    def is_absolute(self) -> bool:
        return configured_shares.is_absolute_on(self, "")

    def is_in_scope(self, scope: QueueScope) -> bool:
        return SCOPE_TESTS[scope](self)

    def key(self, name: str) -> str:
        return self._key_prefix + name

    def address(self, name: str) -> Address:
        return keys.address_of(self.key(name), self.tree.config.spec)

    def parse_context(self, label: str) -> ParseContext:
        context = self.tree.parse_context
        if self.sees_template_only:
            context = context._replace(reads_amounts=False)
        return context._replace(root=self.parent is None, label=label) if label or self.parent is None else context

    def candidate_keys(self, name: str) -> list[CandidateKey]:
        """Returns the keys that may hold the queue's own value, strongest first. Dynamic queues have templates too."""
        # A reservation queue gets its ACLs as a v1 leaf does, and all else as a v2 leaf does.
        is_templated = self.is_reservation and self.tree.release.templates_reach_reservations
        if self.parent and (self.is_v1_leaf or (is_templated and name in keys.ACL_NAMES)):
            return templates.v1_candidate_keys(self.parent.path, self.path, name, template_only=self.sees_template_only)
        # YARN reads this one key again at every update, and so finds what templates wrote for any queue at this path.
        written = self.tree.applied_templates.get(self.path, []) if name == "maximum-applications" else []
        if self.parent and (self.is_v2_child or is_templated or written):
            config, parent_path = self.tree.config, self.parent.path
            leaf = written[-1] is CreationMethod.V2_LEAF if written else self.is_leaf
            has_both = self.path_had_other_kind or len(written) > 1
            leftover = templates.leftover_template_keys(config, parent_path, name, leaf=leaf) if has_both else []
            return [*templates.v2_candidate_keys(config, parent_path, self.path, name, leaf=leaf), *leftover]
        return [CandidateKey(self.path, self.key(name), Source.OWN)]

    def own_key_in_force(self, name: str) -> CandidateKey | None:
        """Returns the first of those keys that is set and that YARN reads, if any."""
        raw = self.tree.config.raw
        if not self.dynamic and self.key(name) not in raw:
            return None
        return next(
            (key for key in self.candidate_keys(name) if not key.blocked and (key.text or key.key in raw)), None
        )

    def has_own(self, name: str) -> bool:
        """Whether the queue's own key, or a template, gives the property a usable value."""
        return self.own_key_in_force(name) is not None and lookup.own_chain(self, *self.row(name)).decided

    @property
    def weighted_users(self) -> list[str]:
        by_path = self.tree.config.index.weighted_users_by_path
        return sorted({user for queue in self.lineage() for user in queue.own_weighted_users}) if by_path else []

    @property
    def own_weighted_users(self) -> Sequence[str]:
        path = f"{self.parent.path}.{keys.V1_TEMPLATE}" if self.parent and self.sees_template_only else self.path
        return self.tree.config.index.weighted_users_by_path.get(path, ())

    def fields(self) -> Sequence[Field]:
        rows = [row for row in PROPERTIES if self.tree.spec.version in row.versions and self.is_in_scope(row.on)]
        fields = []
        for row in rows:
            users = self.weighted_users if row.name == keys.USER_WEIGHT else [""]
            fields += [field_for(row, lookup.variant_name(row, user)) for user in users]
        for label in self.labels[1:]:
            fields += [field_for(row, keys.with_label(label, row.name), label) for row in rows if row.per_label]
        for label in self._labels_that_root_lacks():
            fields.append(field_for(self.tree.rows["capacity"][0], keys.with_label(label, "capacity"), label))
        return fields

    def _labels_that_root_lacks(self) -> list[str]:
        """Before 3.4 root has a label only by a key of its own, so the page offers that key for every label in use."""
        if self.parent or self.tree.release.indexes_labels:
            return []
        in_use = {group.label for group in self.tree.spec.nodes}.union(*self.tree.config.index.labels_by_path.values())
        return sorted(in_use.difference(self.labels))

    def value(self, name: str) -> Resolved:
        if resolved := self._values.get(name):
            return resolved
        if (_resolve, name) in self._cache or self.row(name)[0].depends_on_shares:
            return self.cached(_resolve, name)
        resolved = self._values[name] = _resolve(self, name)
        return resolved

    def get(self, name: str) -> Any:
        return (self._values.get(name) or self.value_of_any_alike(name)).value

    def value_of_any_alike(self, name: str) -> Resolved:
        """Like `value`, but may give that of another queue with the same text, which spares building a chain."""
        if self.dynamic or self.parent is None or not is_decided_by_own_text(name):
            return self.value(name)
        alike = name, self.kind, self.tree.config.raw.get(self._key_prefix + name)
        return self.tree.values_by_text.get(alike) or self.tree.values_by_text.setdefault(alike, self.value(name))

    def input(self, name: str) -> FormulaInput:
        """Returns a value with its queue and name, to cite as an input of a formula."""
        return FormulaInput(self.path, name, self.value(name))

    def as_written(self, name: str) -> Resolved:
        """Returns what the keys say, even on a kind of queue for which the property does nothing."""
        return lookup.look_up(self, self.tree.rows[name][0])

    def deciding_key(self, name: str) -> str:
        """Returns the key to edit in order to change a value: the one in force, or else this queue's own."""
        if own := self.own_key_in_force(name):
            return own.key or self.key(name)
        applies = name in self.tree.rows and self.is_in_scope(self.tree.rows[name][0].on)
        winner = self.value(name).winner if applies else None
        return winner.origin.key if winner and winner.origin else self.key(name)

    def inheritable(self, row: Property, variant: str) -> Resolved:
        """Returns what a child inherits: for the preemption keys the written value, without the site's switches."""
        if row.name.endswith("disable_preemption"):
            return lookup.look_up(self, row)
        return self.value(lookup.variant_name(row, variant))

    def row(self, name: str) -> tuple[Property, str]:
        """Returns the property table's row for a name, and the label or user in that name."""
        if (rows := self.tree.rows.get(name)) and rows[0].on is QueueScope.ALL:
            return rows[0], ""
        variant = ""
        if name.startswith("user-settings.") and name.endswith(".weight"):
            name, variant = keys.USER_WEIGHT, name.removeprefix("user-settings.").removesuffix(".weight")
        elif name.startswith(keys.LABELS + "."):
            variant, _, name = name.removeprefix(keys.LABELS + ".").partition(".")
        for row in self.tree.rows.get(name, ()):
            if self.is_in_scope(row.on) and (row.per_label or not variant or name == keys.USER_WEIGHT):
                return row, variant
        raise KeyError(name)

    def cached(self, work: Callable[["YarnQueue", str], T], argument: str) -> T:
        """Returns `work(self, argument)`, cached until the tree gains or loses a queue, which can change any share."""
        if self._generation != self.tree.generation:
            self._cache, self._generation = {}, self.tree.generation
        if (work, argument) not in self._cache:
            self._cache[work, argument] = work(self, argument)
        result: T = self._cache[work, argument]
        return result

    def fold_children(
        self, extend: Callable[[T, Sequence["YarnQueue"], str], T], start: T, label: str, *, while_same: object = None
    ) -> T:
        """Folds `extend` over the children in order.

        A later call adds only the new children, which keeps creation fast. The fold starts again when a queue is
        removed, or when `while_same` changes.
        """
        basis = self.tree.structure_version, while_same
        kept_basis, count, result = self._folds.get((extend, label), (None, 0, start))
        if kept_basis != basis:
            count, result = 0, start
        extended: T = extend(result, self.child_queues[count:], label)
        self._folds[extend, label] = basis, len(self.child_queues), extended
        return extended

    def configured_share(self, label: str) -> configured_shares.ConfiguredShare:
        if label not in self._configured_shares:
            self._configured_shares[label] = configured_shares.read_configured_share(self, label)
        share = self._configured_shares[label]
        return v1_parents.granted_share(self, label, share) if self.is_v1_leaf else share

    def effective_share(self, label: str) -> legacy_shares.EffectiveShare:
        return self.cached(legacy_shares.compute_share if self.tree.is_legacy else vector_shares.compute_share, label)

    def share(self, partition: str) -> Share:
        own = self.effective_share(partition)
        configured = ""
        if partition in self.labels:
            configured = str(self.get(keys.with_label(partition, "capacity")))
            if configured[-1].isdigit():
                configured += "%"
        fraction, maximum_fraction = _clamp_fraction(own.fraction), _clamp_fraction(own.maximum_fraction)
        return Share(configured, fraction, maximum_fraction, own.guaranteed, own.maximum)

    def highlights(self, partition: str) -> Sequence[Highlight]:
        return highlights.queue_highlights(self, partition)


def _clamp_fraction(fraction: float) -> float:
    return 0.0 if math.isnan(fraction) else min(max(fraction, 0.0), 1.0)


def _resolve(queue: YarnQueue, name: str) -> Resolved:
    row, variant = queue.row(name)
    resolved = (row.rule or lookup.look_up)(queue, row, variant)
    if row.unlimited and resolved.value in row.unlimited and not resolved.note:
        return replace(resolved, note=NO_LIMIT)
    return resolved
