"""Seeded cases: realistic, odd and slightly broken."""

import random

from queueconf.schedulers.yarn import keys
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate import faults, folders, jobs, refreshes, rules
from tests.oracle.yarn.generate.draft import Draft


def generate(seed, version="3.4"):
    rng = random.Random(f"{version}/{seed}")
    draft = Draft(rng, version)
    rules.add(draft)
    if rng.random() < 0.4:
        faults.inject(draft)
    steps = [jobs.submission(draft) for _ in range(rng.choice([0, 3, 6, 10]))]
    case = Case(dict(draft.conf), dict(draft.site), draft.nodes, steps, dict(draft.beside), version)
    if rng.random() < 0.4:
        steps.append(refreshes.edit(draft))
    # What the reservation system does to jobs and refreshes is not modelled.
    if not steps and any(key.endswith(".reservable") for key in case.conf):
        case.site[keys.RESERVATIONS] = "true"
    return case


def generate_folder(seed, version="3.4"):
    return folders.spread(generate(seed, version), f"{version}/{seed}/folder")
