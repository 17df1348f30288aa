"""Describes what a bundle records about its review: the revision, who approved it, and any bypassed approvals."""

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
    # The subtrees that the approver owns, and approved for.
    owns: tuple[str, ...] = ()

    @property
    def in_words(self) -> str:
        owned = f", as an owner of {', '.join(self.owns)}" if self.owns else ""
        rebased = f", as content {self.content[:12]}, before a rebase that left the effects the same"
        return f"{self.user} at {self.at}{owned}{rebased if self.rebased_to else ''}"


@dataclass(frozen=True)
class Bypass:
    """Says who published a change without the approvals that it needed, and why."""

    user: str
    reason: str
    # The approvals that were still missing.
    lacking: tuple[str, ...]


@dataclass(frozen=True)
class ApprovalRecord:
    """Where a bundle's content stands in a cluster's history. A file outside any cluster has the empty record."""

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
        """The text of UNAPPROVED.txt, or "" if the content was properly approved."""
        if self.bypass:
            headline = f"{self.bypass.user} published this without the approvals that it needed."
            return "\n".join([headline, *self.bypass.lacking, f"Reason: {self.bypass.reason}"])
        return "" if self.is_approved else "This configuration has not been approved and published in queueconf."


@dataclass(frozen=True)
class IntermediateRevisions:
    """The revisions between a rollout's start and its target. The rollout deploys their changes too."""

    revisions: range = range(0)
    bypassed: tuple[int, ...] = ()
    # False for a rollout without steps, which is only right if none of these revisions reached the cluster.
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
        return f"Approvals were bypassed for revision{'s' if len(self.bypassed) > 1 else ''} {numbers}."
