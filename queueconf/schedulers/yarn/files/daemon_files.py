"""Decides which keys to keep from the daemons' files, such as yarn-site.xml, and recognises such files.

They often hold passwords, so queueconf stores only the keys that affect the scheduler, and never a secret.
"""

import re
from collections.abc import Collection, Iterable, Mapping

from queueconf.core.text.inputs import InputError
from queueconf.core.text.secret_text import contains_secret, has_secret_word, is_secret, is_secret_by_name
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve import resourcemanagers
from queueconf.schedulers.yarn.resolve.config import VARIABLE
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE

# A few such keys stray into real capacity-scheduler.xml files, which must still export unchanged.
MAX_STRAY_KEYS = 4

_DAEMON_KEY = re.compile(
    r"yarn\.(resourcemanager|nodemanager|timeline-service|log)|(fs|dfs|hadoop|ha|io|ipc|ssl|mapreduce|hive|hbase)\."
)


def affects_scheduler(key: str) -> bool:
    """Whether the key is the scheduler's own, or a site key that queueconf uses."""
    if key.startswith((keys.PREFIX, "yarn.resource-types.")) or resourcemanagers.ADDRESS_KEY.fullmatch(key):
        return True
    return key.startswith("yarn.") and key in SCHEDULER_WIDE


def is_never_stored(key: str) -> bool:
    """Whether the name alone marks a secret, such as db.password. No version of queueconf has stored such a key.

    The keys that the scheduler reads are exempt, since they include queues' names, and a queue may be called "secret".
    """
    return not affects_scheduler(key) and has_secret_word(key)


def is_secret_key(key: str, text: str) -> bool:
    """Whether an import leaves this key out as a secret. That is never so for a key that the scheduler reads."""
    if key.startswith(keys.PREFIX):
        return is_secret_by_name(key.rpartition(".")[2], text)
    return is_never_stored(key) or (not affects_scheduler(key) and is_secret(key, text))


def secrets_among(values: Mapping[str, str]) -> list[str]:
    """Returns the keys to leave out of a running cluster's configuration, even if the scheduler reads them."""
    return [key for key, text in values.items() if is_secret_key(key, text) or contains_secret(text)]


def refuse_secret_variables(values: Mapping[str, str], stored: Collection[str] = ()) -> None:
    """Raises InputError if the scheduler's file defines a secret and uses it as a ${variable}.

    The secret cannot be kept, and an export without it would mean something else. Keys that are `stored` already pass.
    """
    texts = [
        text for key, text in values.items() if "${" in text and affects_scheduler(key) and not is_secret_key(key, text)
    ]
    texts += [values[name] for name in variables_used(texts, values)]
    for name in (name for text in texts for name in VARIABLE.findall(text)):
        if name in values and name not in stored and is_secret_key(name, values[name]):
            raise InputError(
                f"{name} may be a secret, and cannot be left out, since the scheduler's keys use it. "
                "If it is none, give it another name. Otherwise define it in yarn-site.xml."
            )


def why_daemon_file(name: str, names: Collection[str]) -> str | None:
    """Returns why a file with these keys looks like a daemon's file, which must not be stored whole, or None."""
    if name.lower().endswith("-site.xml"):
        return "its name ends in -site.xml"
    has_site_keys = any(key.startswith("yarn.") and not key.startswith(keys.PREFIX) for key in names)
    if has_site_keys and (secret := next(filter(is_never_stored, names), None)):
        return f"it has keys of {keys.SITE_FILE}, and {secret} may be a secret"
    strays = sum(1 for key in names if _DAEMON_KEY.match(key) and not affects_scheduler(key))
    reason = "it has keys of Hadoop's daemons"
    if keys.ROOT_QUEUES in names:
        return reason if strays > MAX_STRAY_KEYS else None
    return reason if strays or keys.SCHEDULER_CLASS in names else None


def variables_used(texts: Iterable[str], values: Mapping[str, str]) -> set[str]:
    """Returns the keys of `values` that the texts use as ${variables}, at any depth. Secrets are left out."""
    used: set[str] = set()
    waiting = list(texts)
    while waiting:
        for variable in VARIABLE.findall(waiting.pop()):
            if variable in values and variable not in used and not is_secret_key(variable, values[variable]):
                used.add(variable)
                waiting.append(values[variable])
    return used


def site_file_named(label: str) -> str | None:
    """Returns the site file that a name stands for, such as core-site.xml for "core-site (1).xml", or None."""
    plain = re.sub(r"[\W_]", "", label.lower())
    return next((name for name in keys.SITE_FILES if name.removesuffix(".xml").replace("-", "") in plain), None)
