"""Writes the notices that tell the user which files and keys an import left out, and why that may matter."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from queueconf.core import bundle
from queueconf.core.secrets.redaction import redaction_notice
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import conf_reply, daemon_files, key_search, main_source, site, site_merging
from queueconf.schedulers.yarn.hadoop_xml import definitions, xmlfile
from queueconf.schedulers.yarn.resolve.config import VARIABLE, Config

_PLACEHOLDER = re.compile(r"\{\{|\{%|<%")
_ELEMENT_AS_VALUE = re.compile(r"<name>\s*+([^<\s]++)\s*+</name>\s*+<value>\s*+<[A-Za-z]")
_SPEC_FILE_PATTERN = re.compile(rb"""(?:^|[{,] {0,9})["']?scheduler["']? ?: ?["']?yarn\b""", re.M)
_SEARCHED_BYTES = 10_000
# Only so many undefined variables are looked for, since each means a search of every file in the folder.
_MAX_VARIABLES = 20

# For each key, a pattern of the values that are harmless, and what any other value does.
_UNMODELLED_KEYS = {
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
# A pattern that identifies a file, and what to tell the user about it.
_FILE_HINTS = (
    (rb'"schedulerInfo"\s*:|<schedulerInfo[\s>]', "It is a reply of /scheduler: give it as the live queues."),
    (rb'"nodeHostName"|<nodeHostName>', f"It is a reply of /nodes. {_NODE_SIZES}"),
    (rb"<name>\s*yarn\.nodemanager\.resource-type\.", f"It has one node's resources. {_NODE_SIZES}"),
    (rb"<name>\s*yarn\.resource\.dynamic\.", f"It resizes nodes. {_NODE_SIZES}"),
)
_SITE_KEY = re.compile(rb"yarn[._](acl[._]enable|scheduler[._]m..imum[-_]+allocation|resourcemanager[._]scheduler)")


def import_notices(files: Sequence[InputFile], spec: Spec) -> list[str]:
    config, notices = Config(spec), []
    if not (stored := next(filter(_is_stored_spec, files), None)):
        notices += [*_skipped_input_notices(files, config), *_unfinished_file_notices(config)]
    elif unread := [file.name for file in files if file.name in keys.SITE_FILES]:
        notices.append(
            f"Not read, since {stored.name} is the whole configuration: {format_list(unread)}. Give that as the site."
        )
    if missing := definitions.read_definitions(spec.files).missing:
        names = format_list(list(dict.fromkeys(include.href for include in missing)))
        notices.append(f"The keys in {names} are left out, since what is included has to be brought too.")
    return notices


def site_notices(files: Sequence[InputFile], spec: Spec) -> list[str]:
    config = Config(spec)
    parts = site.read_site_parts(files)
    return [
        *_skipped_key_notices(parts),
        *_core_include_notice(main_source.index_by_name(files), config),
        *_secret_variable_notices(parts, config),
    ]


def _is_stored_spec(file: InputFile) -> bool:
    """Whether the file is a bundle or a queues.yaml. It only takes a quick look, since parsing may take seconds."""
    return (
        bundle.is_bundle(file) if bundle.is_zip(file) else bool(_SPEC_FILE_PATTERN.search(file.data[:_SEARCHED_BYTES]))
    )


def _skipped_input_notices(files: Sequence[InputFile], config: Config) -> Iterator[str]:
    spec = config.spec
    # The usual import is one XML file that was kept whole, and needs no second reading.
    if len(files) == 1 and spec.files and files[0].data == spec.files[0].text.encode(spec.files[0].encoding):
        return
    try:
        by_name = main_source.index_by_name(files)
        found = main_source.find_main_source(by_name)
        others = {name: file for name, file in by_name.items() if file.name != found.name}
        parts = [*found.site, *site.read_site_parts_in_folder(others)]
    except InputError:
        # The spec was a stored one after all.
        return
    if found.why_not_kept:
        yield (
            f"{found.name} is not kept whole, since {found.why_not_kept}. An export has the scheduler's keys and the "
            "variables that they use, without the file's comments and other keys."
        )
    read = {definitions.base_name(file.name) for file in site.site_files_among(list(others.values()))}
    read |= {definitions.base_name(found.name), *(file.name for file in (*found.files[1:], *spec.files[1:]))}
    undefined_variables = _undefined_variables(config)[:_MAX_VARIABLES]
    for name, file in by_name.items():
        if name not in read and (why := _why_it_matters(name, file, read, undefined_variables)):
            yield f"{name} was not read. {why}"
    yield from _skipped_key_notices(parts)
    yield from _core_include_notice(others, config)
    if found.secrets:
        yield redaction_notice(found.secrets)
    yield from _secret_variable_notices(parts, config)


def _unfinished_file_notices(config: Config) -> Iterator[str]:
    """Says if the file looks like a fragment, or like a template that has not been filled in."""
    if keys.ROOT_QUEUES not in config.raw and any(key.startswith(keys.PREFIX) for key in config.own):
        yield (
            "This does not list root's queues, so it may be a fragment, which holds only what differs from a base. "
            "To lay it over Hadoop's stock configuration, add --over stock, "
            "or tick “It is a fragment” on the import page."
        )
    unfilled = [key for key, text in config.own.items() if _PLACEHOLDER.search(key + text)]
    unfilled += [key for file in config.spec.files for key in _ELEMENT_AS_VALUE.findall(file.text)]
    if unfilled:
        yield (
            f"This may be a template for another tool: it has a placeholder in {format_list(unfilled)}. "
            "If so, bring the file that it produces, from the ResourceManager's configuration folder."
        )


def _core_include_notice(by_name: Mapping[str, InputFile], config: Config) -> Iterator[str]:
    core, undefined = by_name.get(keys.CORE_FILE), _undefined_variables(config)
    if not (core and undefined and xmlfile.is_document(core)):
        return
    if missing := definitions.read_definitions(definitions.file_with_includes(core, keys.CORE_FILE, by_name)).missing:
        yield f"{keys.CORE_FILE} includes {missing[0].href}, which may define ${{{undefined[0]}}}. Bring that file too."


def _secret_variable_notices(parts: Sequence[site_merging.SitePart], config: Config) -> Iterator[str]:
    secret = site_merging.secret_keys(parts)
    for name in _undefined_variables(config):
        if name in secret:
            yield f"${{{name}}} is left undefined: it looks like a secret, so no value is stored for it."


def _undefined_variables(config: Config) -> list[str]:
    used = dict.fromkeys(name for text in config.raw.values() for name in VARIABLE.findall(text))
    return [name for name in used if name not in config.raw]


def _skipped_key_notices(parts: Iterable[site_merging.SitePart]) -> Iterator[str]:
    values = {key: text.strip() for part in parts for key, text in part.values.items()}
    for key, (harmless, effect) in _UNMODELLED_KEYS.items():
        if values.get(key) and not re.fullmatch(harmless, values[key], re.I):
            yield f"{key} is set, and the answers leave it out. {effect}"
    if names := list(filter(key_search.CLOUDERA_SCHEDULER_SETTING.match, values)):
        yield (
            f"Not read, although it may bear on the answers: {format_list(names)}. "
            f"Bring the {keys.SITE_FILE} that the ResourceManager runs with."
        )


def _why_it_matters(name: str, file: InputFile, read: Collection[str], undefined_variables: list[str]) -> str | None:
    if any(name.startswith(original) for original in read):
        # A backup or a sample, such as capacity-scheduler.xml.bak.
        return None
    if (meant := daemon_files.site_file_named(name)) and meant not in read:
        return f"Hadoop reads only the exact name {meant}. Rename it, or give it as a site file."
    if advice := next((advice for sign, advice in _FILE_HINTS if re.search(sign, file.data)), None):
        return advice
    if keys.SITE_FILE not in read and (conf_reply.is_reply(file) or _SITE_KEY.search(file.data)):
        return f"It has keys of {keys.SITE_FILE}: give it as a site file."
    if keys.queue_key(keys.ROOT, "").encode() in file.data:
        return "It has keys of queues too, but the main file does not include it."
    if variable := next((wanted for wanted in undefined_variables if _defines(file, wanted)), None):
        return f"It seems to define ${{{variable}}}. If the ResourceManager gets that value, add it as a site key."
    return None


def _defines(file: InputFile, variable: str) -> bool:
    """Whether the file sets the variable as yarn-env.sh would: in the environment, or as a JVM system property."""
    assignment = f"{variable.removeprefix('env.')}=" if variable.startswith("env.") else f"-D{variable}="
    return assignment.encode() in file.data
