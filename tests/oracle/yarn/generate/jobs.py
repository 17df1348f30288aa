"""Submissions, most of them to somewhere plausible."""

from tests.oracle.yarn.generate.rules import spelt
from tests.oracle.yarn.generate.words import APPLICATIONS, GROUPS, TAGS, USERS


def submission(draft):
    job = {"user": draft.pick(*USERS), "groups": draft.rng.sample(GROUPS, draft.pick(0, 1, 1, 2, 2, 3))}
    if draft.chance(0.55):
        job["queue"] = _queue(draft)
    if draft.chance(0.4):
        job["application"] = draft.pick(*APPLICATIONS)
    if TAGS + "enable" in draft.site and draft.chance(0.7):
        job["tags"] = [draft.pick("userid=u3", "userid=U2", "USERID=etl", "userid=", "other")]
    return job


def _queue(draft):
    dynamic = draft.paths("v1", "v2", "v2")
    if dynamic and draft.chance(0.6):
        tail = draft.pick("u1", "u2", "g1", "new", "g1.u1", "g1.u2", "g2.u1", "g1.x.u1", "default", "g1.x.y.z")
        return f"{spelt(draft, draft.pick(*dynamic))}.{tail}"
    if draft.chance(0.75) and draft.paths("leaf"):
        return spelt(draft, draft.pick(*draft.paths("leaf")))
    path = draft.pick(*draft.paths())
    return draft.pick(
        path, spelt(draft, path), f"{path}.nowhere", "nowhere", "default", f"{path}.", f"{path}..x", "ETL"
    )
