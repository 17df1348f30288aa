"""The kinds of rejection, by Hadoop's words for them and by queueconf's."""

import re

# The first that matches decides.
KINDS = {
    "labels off": (r"node label not enabled", r"^The label .*: node labels are off"),
    "several labels": (r"more than one node label|NullPointerException.*queueInfo", r"only one label"),
    "label not accessible": (r"doesn't have permission to access all labels", r"cannot be used: .* has no access to"),
    "unknown label": (
        r"cluster do not contain",
        r"cannot be used: (the cluster has no such label|node labels are off)",
    ),
    "size": (r"greater than maximum allowed allocation", r"^A container of .* is too large"),
    "priority": (r"permission to submit/update", r"priority"),
    "acl": (r"does not have permission to submit", r"may not submit to"),
    "cluster full": (r"Maximum system application limit", r"^The cluster is full"),
    "full for the user": (r"already has \d+ applications from user", r" is full for "),
    "queue full": (r"already has \d+ applications,", r" is full: "),
    "stopped": (r"is STOPPED", r" is stopped: "),
    "not a leaf": (r"to non-leaf queue", r"is not a leaf: only leaves"),
    "v1 leaf requested": (r"is prohibited", r"cannot be requested"),
    "v1 leaf of another parent": (r"already exists under queue", r"v1 leaf of another parent"),
    "too many queues": (r"Max Child ?Queue limit", r"cannot be created: .* children, static ones included"),
    "v1 parent full": (r"have reached parent queue", r"cannot be created: all the capacity"),
    "not creatable": (r"to +queue : .* failed", r"cannot be created"),
    "ambiguous": (r"to ambiguous queue", r" could be "),
    "unknown queue": (
        r"to unknown queue|Could not find queue",
        r"^No queue can take it|cannot be created|does not find",
    ),
    "hangs": (r"^Stuck in", r"hang|does not find"),
    "rule": (r"mapping rule|mapping contains|No groups found", r"^Rule \d|^The tag names"),
}


def kind_of(real):
    return next((kind for kind, (pattern, _) in KINDS.items() if re.search(pattern, real)), None)


def is_same_kind(real, ours):
    """Hadoop has one wording for several causes in places, so ours is held against the pattern of its kind."""
    return (kind := kind_of(real)) is not None and re.search(KINDS[kind][1], ours) is not None
