"""Seeded sequences: jobs that crowd a few queues, finish, and leave them idle, on a configuration meant to load."""

import random

from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate import jobs, rules
from tests.oracle.yarn.generate.draft import Draft
from tests.oracle.yarn.generate.words import EXPIRING, GPU, LABELS, USERS, V2


def sequence(seed, version="3.4"):
    rng = random.Random(f"sequence/{version}/{seed}")
    draft = Draft(rng, version)
    while len(draft.kinds) > 9 or not (draft.paths("v2" if draft.modern else "v1") or draft.chance(0.08)):
        draft = Draft(rng, version)
    if draft.paths("v1") and draft.chance(0.7):
        draft.conf["queue-mappings"] = f"u:%user:{draft.pick(*draft.paths('v1'))}.%user"
    elif draft.chance(0.6):
        rules.add(draft)
    _tighten(draft)
    period = _expire(draft)
    return Case(draft.conf, draft.site, draft.nodes, _events(draft, period), draft.beside, version)


def _tighten(draft):
    """Limits low enough for a short sequence to reach."""
    template = {"v2": f".{V2}template", "v1": ".leaf-queue-template"}
    for path, kind in draft.kinds.items():
        below = path + template.get(kind, "")
        if draft.chance(0.2):
            draft.conf[f"{draft.pick(path, below)}.max-parallel-apps"] = draft.pick("1", "1", "2")
        if draft.chance(0.2):
            draft.conf[f"{below}.maximum-applications"] = draft.pick("1", "2", "3")
        if draft.chance(0.1):
            draft.conf[f"{below}.user-limit-factor"] = "0.5"
        if path != "root" and draft.chance(0.15):
            draft.conf[f"{below}.maximum-allocation-mb"] = draft.pick("2048", "4000")
        if kind != "parent" and path != "root" and draft.labels and draft.chance(0.3):
            draft.conf[f"{below}.accessible-node-labels"] = draft.pick(",".join(draft.labels), draft.labels[0])
            if draft.chance(0.4):
                draft.conf[f"{below}.default-node-label-expression"] = draft.labels[0]
    if draft.chance(0.25):
        draft.conf[draft.pick("user.max-parallel-apps", "user.u1.max-parallel-apps")] = draft.pick("1", "2")
    if draft.chance(0.15):
        draft.site |= {
            "yarn.scheduler.maximum-allocation-mb": "65536",
            "yarn.scheduler.maximum-allocation-vcores": "64",
        }


def _expire(draft):
    if not draft.modern:
        return 300
    for key, value in EXPIRING.items():
        # YARN does not read these from capacity-scheduler.xml.
        (draft.site if draft.chance(0.95) else draft.conf)[key] = value
    for path in draft.paths("v2"):
        if draft.chance(0.1):
            where = draft.pick(f"{V2}leaf-template", f"{V2}parent-template", "u1", "g1")
            draft.conf[f"{path}.{where}.{V2}queue-auto-removal.enable"] = "false"
    if draft.chance(0.5):
        draft.conf[f"{V2}queue-expiration-time"] = draft.pick("10", "45", "3600")
    return int(draft.conf.get(f"{V2}queue-expiration-time", 300))


def _events(draft, period):
    regulars = [_regular(draft) for _ in range(draft.pick(2, 3, 5))]
    events, count, unfinished = [], 0, []
    while len(events) < 16:
        for _ in range(draft.pick(1, 2, 4, 6)):
            events.append(_job(draft, regulars))
            unfinished.append(count := count + 1)
        draft.rng.shuffle(unfinished)
        events += [{"finish": unfinished.pop()} for _ in unfinished[: draft.pick(0, 1, 3, 9)]]
        if draft.chance(0.05):
            events.append({"finish": draft.rng.randint(1, count + 1)})
        if draft.chance(0.8 if draft.modern else 0.1):
            events.append(
                {"wait": draft.pick(1, period - 1, period, period, period + 1, *(n * period for n in (2, 2, 3, 9)))}
            )
    return events


def _regular(draft):
    job = jobs.submission(draft)
    if draft.paths("v2") and draft.chance(0.7):
        job["queue"] = (
            f"{rules.spelt(draft, draft.pick(*draft.paths('v2')))}.{draft.pick('u1', 'u2', 'g1', 'g1.u1', 'g2.u1')}"
        )
    elif draft.paths("leaf") and draft.chance(0.6):
        job["queue"] = rules.spelt(draft, draft.pick(*draft.paths("leaf")))
    elif "queue-mappings" in draft.conf and draft.chance(0.8):
        job.pop("queue", None)
    return job


def _job(draft, regulars):
    job = dict(draft.pick(*regulars)) if draft.chance(0.88) else jobs.submission(draft)
    if draft.chance(0.3):
        job["user"] = draft.pick(*USERS[:3])
    if draft.chance(0.3 if draft.labels else 0.015):
        job["label"] = draft.pick(*draft.labels * 3, *LABELS, " gpu ", "nowhere", "gpu&&ssd")
    if draft.chance(0.2):
        sizes = {
            "memory-mb": (0, 1500, 2048, 2049, 4000, 4096, 8192, 8193, 20000),
            "vcores": (0, 1, 2, 4, 5, 20),
            GPU: (1, 3, 9),
        }
        names = ["memory-mb", *["vcores"] * draft.chance(0.4), *[GPU] * draft.chance(0.6 if draft.gpus else 0.05)]
        job["container"] = ",".join(
            f"{name}={draft.pick(*sizes[name])}" for name in names[draft.chance(0.1) :] or names
        )
    return job
