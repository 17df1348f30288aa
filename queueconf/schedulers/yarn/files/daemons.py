"""The daemons' own files, such as yarn-site.xml: how to tell one, and the few keys that are kept from it."""

import re
from collections.abc import Collection, Iterable, Mapping

from queueconf.core.secrecy import suggests_secret
from queueconf.schedulers.yarn import keys, resourcemanagers
from queueconf.schedulers.yarn.resolve.config import VARIABLE
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE

# A few such keys stray into real capacity-scheduler.xml files, which must still export unchanged.
MAX_STRAY_KEYS = 4

_DAEMON_KEY = re.compile(
    r"yarn\.(resourcemanager|nodemanager|timeline-service|log)|(fs|dfs|hadoop|ha|io|ipc|ssl|mapreduce|hive|hbase)\."
)
# More names of secrets than stored specs are vetted for, such as fs.s3a.encryption.key and ssl.keystore.pass.
_SECRET_IN_CORE_SITE = re.compile(r"[._-](key|pass|pwd?|auth)$|bindpw|\.sas\.", re.I)


def matters(key: str) -> bool:
    if key.startswith((keys.PREFIX, "yarn.resource-types.")) or resourcemanagers.ADDRESS_KEY.fullmatch(key):
        return True
    return key.startswith("yarn.") and key in SCHEDULER_WIDE


def looks_secret(key: str) -> bool:
    """A queue may have any name, so the keys that matter never do."""
    return not matters(key) and suggests_secret(key)


def is_never_followed(variable: str) -> bool:
    return looks_secret(variable) or (not matters(variable) and bool(_SECRET_IN_CORE_SITE.search(variable)))


def daemon_sign(name: str, names: Collection[str]) -> str | None:
    """What shows, if anything, that a file with these keys is more than the scheduler's, and is not to be stored."""
    if name.lower().endswith("-site.xml"):
        return "its name ends in -site.xml"
    foreign = [key for key in names if not matters(key)]
    if secret := next(filter(looks_secret, foreign), None):
        return f"{secret} may be a secret"
    strays = sum(bool(_DAEMON_KEY.match(key)) for key in foreign)
    if keys.queue_key(keys.ROOT, "queues") in names:
        of_daemon = strays > MAX_STRAY_KEYS
    else:
        of_daemon = strays > 0 or "yarn.resourcemanager.scheduler.class" in names
    return "it has keys of Hadoop's daemons" if of_daemon else None


def variables_used(texts: Iterable[str], values: Mapping[str, str]) -> set[str]:
    """The keys of `values` that the texts reach as ${variables}. One that looks secret is never followed."""
    used: set[str] = set()
    waiting = list(texts)
    while waiting:
        for variable in VARIABLE.findall(waiting.pop()):
            if variable in values and variable not in used and not is_never_followed(variable):
                used.add(variable)
                waiting.append(values[variable])
    return used


def site_file_named(label: str) -> str | None:
    """Which of the site's files a name stands for, such as that of a copy: core-site (1).xml."""
    plain = re.sub(r"[\W_]", "", label.lower())
    return next((name for name in keys.SITE_FILES if name.removesuffix(".xml").replace("-", "") in plain), None)
