"""Lists the values that a role has, and the settings, with their help texts."""

from collections.abc import Sequence

from queueconf.core.protocols.tree import Field
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.amounts import IN_MEGABYTES
from queueconf.schedulers.mesos.resolve.rollup import ALLOCATED, CONSUMED, OFFERED, RESERVED, UNUSED

RELATIVE_WEIGHT, IN_FORCE, HEADROOM, FRAMEWORKS = "relative-weight", "limits-in-force", "headroom", "frameworks"
FIGURES = (CONSUMED, ALLOCATED, UNUSED, RESERVED, OFFERED)

WEIGHT = Field(
    keys.WEIGHT,
    "Weight",
    "Among siblings, offers go first to the role whose dominant share divided by its weight is least. Not inherited.",
    hint="a number above 0",
)
_RELATIVE_WEIGHT = Field(
    RELATIVE_WEIGHT,
    "Weight",
    "Its part of its siblings' weights. No promise: only roles that want resources compete, and quota comes first.",
    editable=False,
)
_IN_FORCE = Field(IN_FORCE, "Quota", "The limits of the top-level role, which bind its whole subtree.", editable=False)
USAGE = {
    CONSUMED: "What counts against a limit: all that the subtree uses, and its unused reservations.",
    HEADROOM: "How much more the top-level role's subtree may consume before it meets each limit.",
    ALLOCATED: "In use by tasks and executors of this role and the roles below it.",
    UNUSED: "Reserved for this role or one below it, and not in use. Being on offer is not use.",
    RESERVED: "Reserved for this role or one below it, whether in use or not.",
    OFFERED: "On offer to this role or one below it. An offer adds nothing to consumed.",
    FRAMEWORKS: "How many frameworks the master lists for this very role.",
}
_QUOTA = {
    keys.LIMITS: "The most {} that the role and those below it may consume. 0 allows none; not set is unlimited.",
    keys.GUARANTEES: "How much {} the master holds back from other roles for this subtree. Deprecated, but it works.",
}
SETTINGS = (
    Field(
        keys.FORCE,
        "Calls",
        "Has UPDATE_QUOTA taken even if a limit is below consumption, or the guarantees are more than the agents have.",
        hint="true or false",
        choices=("true", "false"),
    ),
    Field(
        keys.WHITELIST,
        "Master",
        "The master's deprecated --roles flag, if it runs with one. Only those roles can be used or configured.",
        hint="roles, with commas and no spaces between them",
    ),
)


def role_fields(resources: Sequence[str], *, is_nested: bool) -> list[Field]:
    group = "Planned quota, never exported" if is_nested else "Quota"
    caveat = " The master takes no quota on a nested role, so this is only a plan." if is_nested else ""
    quota = [
        Field(
            f"{part}.{resource}",
            group,
            text.format(resource) + caveat,
            hint="a number of MB" if resource in IN_MEGABYTES else "a number, with up to three decimals",
            unit="MiB" if resource in IN_MEGABYTES else "",
        )
        for part, text in _QUOTA.items()
        for resource in resources
    ]
    usage = [Field(name, "Usage", text, editable=False) for name, text in USAGE.items()]
    if is_nested:
        return [WEIGHT, _RELATIVE_WEIGHT, _IN_FORCE, *usage, *quota]
    return [WEIGHT, _RELATIVE_WEIGHT, _IN_FORCE, *quota, *usage]
