"""Names the files and the keys that bear on the answer, and that an import does not read."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from queueconf.core.text.inputs import InputFile
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import cloudera, conf_reply, daemon_files
from queueconf.schedulers.yarn.files.site_merging import SitePart

# The values with which each key changes nothing, and what it does otherwise.
_KEYS = {
    "yarn.resourcemanager.configuration.provider-class": (
        r".*\.LocalConfigurationProvider",
        "The ResourceManager takes its files from that provider, so its own folder may be out of date.",
    ),
    "hadoop.user.group.static.mapping.overrides": (
        r"dr\.who=;?",
        "It fixes some users' groups, so give those groups with their jobs.",
    ),
}
_NODE_SIZES = "Give the nodes' resources as the cluster's size."
# By a sign in the file.
_FILES = (
    (rb'"schedulerInfo"\s*:|<schedulerInfo[\s>]', "It is a reply of /scheduler: give it as the live queues."),
    (rb'"nodeHostName"|<nodeHostName>', f"It is a reply of /nodes. {_NODE_SIZES}"),
    (rb"<name>\s*yarn\.nodemanager\.resource-type\.", f"It has one node's resources. {_NODE_SIZES}"),
    (rb"<name>\s*yarn\.resource\.dynamic\.", f"It resizes nodes. {_NODE_SIZES}"),
)
_SITE_KEY = re.compile(rb"yarn[._](acl[._]enable|scheduler[._]m..imum[-_]+allocation|resourcemanager[._]scheduler)")


def skipped_keys(parts: Iterable[SitePart]) -> Iterator[str]:
    values = {key: text.strip() for part in parts for key, text in part.values.items()}
    for key, (harmless, effect) in _KEYS.items():
        if values.get(key) and not re.fullmatch(harmless, values[key], re.I):
            yield f"{key} is set, and the answers leave it out. {effect}"
    if names := list(filter(cloudera.may_matter, values)):
        yield (
            f"Not read, although it may bear on the answers: {format_list(names)}. "
            f"Bring the {keys.SITE_FILE} that the ResourceManager runs with."
        )


def skipped_files(named: Mapping[str, InputFile], read: Collection[str], undefined: Collection[str]) -> Iterator[str]:
    """Yields a notice for each unread file that may matter. `undefined` are the ${variables} that no
    read file defines.
    """
    for name, file in named.items():
        if name not in read and (why := _why_it_matters(name, file, read, undefined)):
            yield f"{name} was not read. {why}"


def _why_it_matters(name: str, file: InputFile, read: Collection[str], undefined: Collection[str]) -> str | None:
    if any(name.startswith(original) for original in read):
        # A backup or a sample, such as capacity-scheduler.xml.bak.
        return None
    if (meant := daemon_files.site_file_named(name)) and meant not in read:
        return f"Hadoop reads only the exact name {meant}. Rename it, or give it as a site file."
    if advice := next((advice for sign, advice in _FILES if re.search(sign, file.data)), None):
        return advice
    if keys.SITE_FILE not in read and (conf_reply.is_reply(file) or _SITE_KEY.search(file.data)):
        return f"It has keys of {keys.SITE_FILE}: give it as a site file."
    if keys.queue_key(keys.ROOT, "").encode() in file.data:
        return "It has keys of queues too, but the main file does not include it."
    if variable := next((each for each in undefined if _defines(file, each)), None):
        return f"It seems to define ${{{variable}}}. If the ResourceManager gets that value, add it as a site key."
    return None


def _defines(file: InputFile, variable: str) -> bool:
    """Whether the file sets the variable as yarn-env.sh would: in the environment, or as a JVM system property."""
    assignment = f"{variable.removeprefix('env.')}=" if variable.startswith("env.") else f"-D{variable}="
    return assignment.encode() in file.data
