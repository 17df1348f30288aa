"""Takes from yarn-site.xml the keys that matter to the scheduler. The rest may be passwords."""

from collections.abc import Collection, Iterable, Mapping

from queueconf.core.inputs import InputError, InputFile
from queueconf.core.spec import NativeFile, Site, Spec
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import xmlfile
from queueconf.schedulers.yarn.files.definitions import base_name, definitions_in
from queueconf.schedulers.yarn.resolve.config import VARIABLE
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE

_DAEMON_PREFIXES = ("yarn.resourcemanager.", "yarn.nodemanager.", "yarn.timeline-service.", "yarn.log")


def read_site(file: InputFile, spec: Spec) -> Site:
    root, encoding, text = xmlfile.decode(file)
    if root != "configuration":
        raise InputError(f"The root element is <{root}>, where {keys.SITE_FILE} has <configuration>.", file=file.name)
    # Not through the cache, which would hold on to the whole file.
    found = definitions_in.__wrapped__((NativeFile(name=keys.SITE_FILE, encoding=encoding, text=text),))
    if found.missing:
        cause = f"This includes {found.missing[0].href}. Copy that file's scheduler keys in, and remove the include."
        raise InputError(cause, file=file.name, line=found.missing[0].line)
    return site_from(found.values(), found.finals, keys.native_values(spec).values())


def site_from(values: Mapping[str, str], finals: Collection[str], scheduler_texts: Iterable[str]) -> Site:
    wanted = {key for key in (*values, *finals) if matters(key)}
    waiting = [*scheduler_texts, *(values.get(key, "") for key in wanted)]
    while waiting:
        for variable in set(VARIABLE.findall(waiting.pop())) & values.keys() - wanted:
            wanted.add(variable)
            waiting.append(values[variable])
    return Site(
        set={key: text for key, text in values.items() if key in wanted},
        final=tuple(key for key in finals if key in wanted),
    )


def matters(key: str) -> bool:
    return key.startswith((keys.PREFIX, "yarn.resource-types.")) or (key.startswith("yarn.") and key in SCHEDULER_WIDE)


def is_site_file(name: str, values: Mapping[str, str]) -> bool:
    if keys.queue_key(keys.ROOT, "queues") in values:
        return False
    return base_name(name) == keys.SITE_FILE or any(
        key.startswith(_DAEMON_PREFIXES) and not matters(key) for key in values
    )
