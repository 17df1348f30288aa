"""Writes the notices that tell the user which files and keys an import left out, and why that may matter."""

import re
from collections.abc import Iterator, Mapping, Sequence

from queueconf.core import bundle
from queueconf.core.secrets.redaction import redaction_notice
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import main_source, site
from queueconf.schedulers.yarn.files.key_search import ROOT_QUEUES
from queueconf.schedulers.yarn.files.site_merging import SitePart, secret_keys
from queueconf.schedulers.yarn.files.skipped_input import skipped_files, skipped_keys
from queueconf.schedulers.yarn.hadoop_xml import xmlfile
from queueconf.schedulers.yarn.hadoop_xml.definitions import base_name, file_with_includes, read_definitions
from queueconf.schedulers.yarn.resolve.config import VARIABLE, Config

_FRAGMENT = (
    "This does not list root's queues, so it may be a fragment, which holds only what differs from a base. "
    "To lay it over Hadoop's stock configuration, add --over stock, or tick “It is a fragment” on the import page."
)
_PLACEHOLDER = re.compile(r"\{\{|\{%|<%")
_ELEMENT_AS_VALUE = re.compile(r"<name>\s*+([^<\s]++)\s*+</name>\s*+<value>\s*+<[A-Za-z]")
_STORED = re.compile(rb"""(?:^|[{,] {0,9})["']?scheduler["']? ?: ?["']?yarn\b""", re.M)
_STORED_HEAD = 10_000
# Each is looked for in every file of the folder.
_MOST_VARIABLES = 20


def import_notices(files: Sequence[InputFile], spec: Spec) -> list[str]:
    config = Config(spec)
    if stored := next(filter(_is_stored_spec, files), None):
        about_files = list(_unread_site_files_notice(stored, files))
    else:
        about_files = [*_skipped_input_notices(files, config), *_fragment_notice(config), *_placeholder_notice(config)]
    return [*about_files, *_missing_includes(spec)]


def site_notices(files: Sequence[InputFile], spec: Spec) -> list[str]:
    config = Config(spec)
    parts = site.read_site_parts(files)
    return [
        *skipped_keys(parts),
        *_core_include_notice(main_source.index_by_name(files), config),
        *_secret_variable_notices(parts, config),
    ]


def _is_stored_spec(file: InputFile) -> bool:
    """Whether the file is a bundle or a queues.yaml. It only takes a quick look, since parsing may take seconds."""
    return bundle.is_bundle(file) if bundle.is_zip(file) else bool(_STORED.search(file.data[:_STORED_HEAD]))


def _unread_site_files_notice(stored: InputFile, files: Sequence[InputFile]) -> Iterator[str]:
    if unread := [file.name for file in files if file.name in keys.SITE_FILES]:
        yield f"Not read, since {stored.name} is the whole configuration: {format_list(unread)}. Give that as the site."


def _skipped_input_notices(files: Sequence[InputFile], config: Config) -> Iterator[str]:
    spec = config.spec
    # This spares the usual imports a second reading.
    if len(files) == 1 and spec.files and files[0].data == spec.files[0].text.encode(spec.files[0].encoding):
        return
    try:
        named = main_source.index_by_name(files)
        found = main_source.find_main_source(named)
        others = {name: file for name, file in named.items() if file.name != found.name}
        parts = [*found.site, *site.read_site_parts_in_folder(others)]
    except InputError:
        # The spec was a stored one after all.
        return
    if found.daemon_sign:
        yield (
            f"{found.name} is not kept whole, since {found.daemon_sign}. An export has the scheduler's keys and the "
            "variables that they use, without the file's comments and other keys."
        )
    read = {base_name(file.name) for file in site.site_files_among(list(others.values()))}
    read |= {base_name(found.name), *(file.name for file in (*found.files[1:], *spec.files[1:]))}
    yield from skipped_files(named, read, _undefined_variables(config)[:_MOST_VARIABLES])
    yield from skipped_keys(parts)
    yield from _core_include_notice(others, config)
    if found.secrets:
        yield redaction_notice(found.secrets)
    yield from _secret_variable_notices(parts, config)


def _fragment_notice(config: Config) -> Iterator[str]:
    if ROOT_QUEUES not in config.raw and any(key.startswith(keys.PREFIX) for key in config.own):
        yield _FRAGMENT


def _placeholder_notice(config: Config) -> Iterator[str]:
    unfilled = [key for key, text in config.own.items() if _PLACEHOLDER.search(key + text)]
    unfilled += [key for file in config.spec.files for key in _ELEMENT_AS_VALUE.findall(file.text)]
    if unfilled:
        yield (
            f"This may be a template for another tool: it has a placeholder in {format_list(unfilled)}. "
            "If so, bring the file that it produces, from the ResourceManager's configuration folder."
        )


def _missing_includes(spec: Spec) -> Iterator[str]:
    if missing := read_definitions(spec.files).missing:
        names = format_list(list(dict.fromkeys(each.href for each in missing)))
        yield f"The keys in {names} are left out, since what is included has to be brought too."


def _core_include_notice(named: Mapping[str, InputFile], config: Config) -> Iterator[str]:
    core, undefined = named.get(keys.CORE_FILE), _undefined_variables(config)
    if not (core and undefined and xmlfile.is_document(core)):
        return
    if missing := read_definitions(file_with_includes(core, keys.CORE_FILE, named)).missing:
        yield f"{keys.CORE_FILE} includes {missing[0].href}, which may define ${{{undefined[0]}}}. Bring that file too."


def _secret_variable_notices(parts: Sequence[SitePart], config: Config) -> Iterator[str]:
    secret = secret_keys(parts)
    for name in _undefined_variables(config):
        if name in secret:
            yield f"${{{name}}} is left undefined: it looks like a secret, so no value is stored for it."


def _undefined_variables(config: Config) -> list[str]:
    used = dict.fromkeys(name for text in config.raw.values() for name in VARIABLE.findall(text))
    return [name for name in used if name not in config.raw]
