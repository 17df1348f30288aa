"""Where a bundle's content stands in a cluster's history."""

from dataclasses import dataclass

from queueconf.core.text.words import format_list


@dataclass(frozen=True)
class Approval:
    user: str
    # ISO 8601, in UTC.
    at: str
    # The digest of the spec that was on the approver's screen.
    content: str
    # The digest after a rebase that left the effects as they were.
    rebased_to: str = ""
    # The subtrees that it speaks for.
    owns: tuple[str, ...] = ()

    @property
    def in_words(self) -> str:
        owned = f", as an owner of {', '.join(self.owns)}" * bool(self.owns)
        rebased = f", as content {self.content[:12]}, before a rebase that left the effects the same"
        return f"{self.user} at {self.at}{owned}{rebased * bool(self.rebased_to)}"


@dataclass(frozen=True)
class Bypass:
    user: str
    reason: str
    # What was still waited for.
    lacking: tuple[str, ...]


@dataclass(frozen=True)
class ApprovalRecord:
    """A file outside any cluster has the empty one."""

    cluster: str = ""
    revision: int | None = None
    base: int | None = None
    change: int | None = None
    approvals: tuple[Approval, ...] = ()
    approvals_needed: int | None = None
    bypass: Bypass | None = None

    @property
    def is_approved(self) -> bool:
        return self.revision is not None and bool(self.approvals) and not self.bypass

    @property
    def caveat(self) -> str:
        """What whoever deploys it must know."""
        if self.bypass:
            deed = f"{self.bypass.user} published this without the approvals that it needed."
            return "\n".join([deed, *self.bypass.lacking, f"Reason: {self.bypass.reason}"])
        return "" if self.is_approved else "This configuration has not been approved and published in queueconf."


@dataclass(frozen=True)
class IntermediateRevisions:
    """The revisions between a rollout's start and its target, which it rolls out too."""

    revisions: range = range(0)
    bypassed: tuple[int, ...] = ()
    # A rollout without steps carries nothing, which is only right if none of them reached the cluster.
    has_steps: bool = True

    @property
    def in_words(self) -> str:
        if not self.revisions:
            return ""
        first, last = self.revisions[0], self.revisions[-1]
        which = f"revision {first}" if first == last else f"revisions {first} to {last}"
        if not self.has_steps:
            return f"This assumes that the cluster never got {which}. If it did, plan from what it runs."
        return f"These steps also roll out {which}. {self.caveat}".rstrip()

    @property
    def caveat(self) -> str:
        if not self.bypassed:
            return ""
        numbers = format_list([str(number) for number in self.bypassed])
        return f"Approvals were bypassed for revision{'s' * (len(self.bypassed) > 1)} {numbers}."
