"""Takes a folder that Hadoop starts with, withholds some of it, and lists the errors. There must be none."""

import random

from queueconf.core.spec import Site
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN


def false_errors(case, seed):
    spec, rng = case.spec(), random.Random(seed)
    typed = {key: text for key, text in spec.site.set.items() if rng.random() < 0.5}
    return [
        f"with only the site keys {sorted(site.set if site else ())}: {error.message}"
        for site in (None, Site(set=typed))
        for error in YARN.resolve(spec.model_copy(update={"site": site})).errors()
    ]
