"""Takes a folder that Hadoop starts with, withholds some of it, and lists the errors. There must be none."""

import random

from queueconf.core.spec.model import Site
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn import keys


def false_errors(case, seed):
    spec, rng = case.spec(), random.Random(seed)
    # The rules in a file are taken to be meant to run, so the key that switches a kind of them off is never withheld.
    kept = {key: text for key, text in spec.site.set.items() if key == keys.RULE_CLASSES}
    typed = {key: text for key, text in spec.site.set.items() if rng.random() < 0.5}
    return [
        f"with only the site keys {sorted(site.set if site else ())}: {error.message}"
        for site in (Site(set=kept) if kept else None, Site(set=typed | kept))
        for error in YARN.resolve(spec.model_copy(update={"site": site})).errors()
    ]
