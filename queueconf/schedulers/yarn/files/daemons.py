"""The daemons' own files, such as yarn-site.xml: how to tell one, and the few keys that are kept from it."""

import re
from collections.abc import Collection, Iterable, Mapping

from queueconf.core.spec import Site
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.config import VARIABLE
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE

# A few such keys stray into real capacity-scheduler.xml files, which must still export unchanged.
MAX_STRAY_KEYS = 4

_SECRET = re.compile(r"passw|secret|credential|(access|account|private|api)[._-]?key|[._-]token$|zk[._-]auth", re.I)
_DAEMON_KEY = re.compile(
    r"yarn\.(resourcemanager|nodemanager|timeline-service|log)|(fs|dfs|hadoop|ha|io|ipc|ssl|mapreduce|hive|hbase)\."
)


def matters(key: str) -> bool:
    return key.startswith((keys.PREFIX, "yarn.resource-types.")) or (key.startswith("yarn.") and key in SCHEDULER_WIDE)


def looks_secret(key: str) -> bool:
    return bool(_SECRET.search(key))


def is_daemon_file(name: str, names: Collection[str]) -> bool:
    """Whether a file that sets these keys is more than the scheduler's, and so must not be stored whole."""
    foreign = [key for key in names if not matters(key)]
    if name.lower().endswith("-site.xml") or any(map(looks_secret, foreign)):
        return True
    strays = sum(bool(_DAEMON_KEY.match(key)) for key in foreign)
    if keys.queue_key(keys.ROOT, "queues") in names:
        return strays > MAX_STRAY_KEYS
    return strays > 0 or "yarn.resourcemanager.scheduler.class" in names


def site_from(values: Mapping[str, str], finals: Collection[str], scheduler_texts: Iterable[str]) -> Site:
    """Keeps the keys that matter, and those that their values or the scheduler's use as ${variables}."""
    wanted = {key for key in (*values, *finals) if matters(key)}
    waiting = [*scheduler_texts, *(values.get(key, "") for key in wanted)]
    while waiting:
        for variable in VARIABLE.findall(waiting.pop()):
            if variable in values and variable not in wanted:
                wanted.add(variable)
                waiting.append(values[variable])
    return Site(
        set={key: text for key, text in values.items() if key in wanted},
        final=tuple(key for key in finals if key in wanted),
    )
