"""Reads the site files (yarn-site.xml, core-site.xml, resource-types.xml), or a document that holds their keys."""

import re
from collections.abc import Collection, Mapping, Sequence

from queueconf.core.spec.model import Site, Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import (
    conf_reply,
    daemon_files,
    extraction,
    key_search,
    main_source,
    site_merging,
    wrong_files,
)
from queueconf.schedulers.yarn.hadoop_xml import definitions, xmlfile
from queueconf.schedulers.yarn.resolve.config import Config

# These have keys that start with "yarn." too, and must not pass for a whole yarn-site.xml.
_OTHER_FILE = re.compile(r"(hdfs|mapred|hive|tez|hbase)-site\.xml|(node|dynamic)-resources\.xml", re.I)


def read_site(files: Sequence[InputFile], spec: Spec) -> Site:
    """Returns the spec's site updated with these files, which the user gave as site files."""
    return site_merging.merge_site(spec.site, read_site_parts(files), Config(spec).own.values()) or Site()


def read_site_parts(files: Sequence[InputFile]) -> list[site_merging.SitePart]:
    """Reads files of any name that the user gave as site files. Raises InputError for one that is something else."""
    by_name = main_source.index_by_name(files)
    included = {name for file in by_name.values() for name in _included_by(file, by_name)}
    parts = [part for name, file in by_name.items() if name not in included for part in _read_parts(file, by_name)]
    if not parts:
        raise InputError("These files only include one another.")
    return parts + _absent_from_folder(by_name)


def site_files_among(files: Sequence[InputFile]) -> list[InputFile]:
    """Returns the files that have a site file's exact name, and those that they include."""
    by_name = main_source.index_by_name(files)
    own = [name for name in keys.SITE_FILES if name in by_name]
    included = [other for name in own for other in _included_by(by_name[name], by_name)]
    return [by_name[name] for name in dict.fromkeys(own + included)]


def read_site_parts_in_folder(by_name: Mapping[str, InputFile]) -> list[site_merging.SitePart]:
    """Reads the site files that lie beside the main file. Like Hadoop, it goes by their exact names."""
    parts = [_read_xml_part(by_name[name], name, by_name) for name in keys.SITE_FILES if name in by_name]
    return parts + _absent_from_folder(by_name)


def _absent_from_folder(by_name: Mapping[str, InputFile]) -> list[site_merging.SitePart]:
    """Returns an empty resource-types.xml if a whole folder has none, since Hadoop treats it so."""
    if keys.SITE_FILE in by_name and by_name[keys.SITE_FILE].with_folder and keys.RESOURCE_TYPES_FILE not in by_name:
        return [site_merging.SitePart(keys.RESOURCE_TYPES_FILE, whole=True)]
    return []


def _included_by(file: InputFile, by_name: Mapping[str, InputFile]) -> list[str]:
    if len(by_name) == 1 or not xmlfile.is_document(file):
        return []
    with wrong_files.explain_parse_errors(file):
        files = definitions.file_with_includes(file, definitions.base_name(file.name), by_name)
    return [included.name for included in files[1:]]


def _read_parts(file: InputFile, by_name: Mapping[str, InputFile]) -> list[site_merging.SitePart]:
    wrong_files.require_not_empty(file)
    name = definitions.base_name(file.name)
    if _OTHER_FILE.fullmatch(name):
        raise InputError(f"This is none of {format_list(keys.SITE_FILES)}. Leave it out.", file=file.name)
    if conf_reply.is_reply(file):
        parts = extraction.site_parts(conf_reply.keys_by_site_file(file), file.name)
    elif xmlfile.is_document(file):
        parts = [_read_xml_part(file, daemon_files.site_file_named(name), by_name)]
    else:
        with wrong_files.explain_parse_errors(file):
            groups = [
                group
                for group in key_search.find_key_groups(file)
                if group.site_file or group.destination is key_search.DestinationFile.UNKNOWN
            ]
        if not (parts := extraction.site_parts(groups, file.name)):
            cause = f"This holds none of the keys of {keys.SITE_FILE}."
            raise wrong_files.source_code_error(file) or InputError(cause, file=file.name)
    _require_site_keys([key for part in parts if part.file == keys.SITE_FILE for key in part.values], file)
    return parts


def _require_site_keys(names: Collection[str], file: InputFile) -> None:
    file_name, has_queues = definitions.base_name(file.name), keys.ROOT_QUEUES in names
    if not names or (file_name == keys.SITE_FILE and not has_queues):
        return
    if not any(key.startswith("yarn.") for key in names):
        raise InputError(f"This is not {keys.SITE_FILE}: it sets no key that starts with “yarn.”.", file=file.name)
    if all(key.startswith(keys.PREFIX) for key in names) or (has_queues and file_name == keys.MAIN_FILE):
        raise InputError(f"This holds the queues, so it is {keys.MAIN_FILE}, not {keys.SITE_FILE}.", file=file.name)


def _read_xml_part(file: InputFile, name: str | None, by_name: Mapping[str, InputFile]) -> site_merging.SitePart:
    """Reads one site file with its includes. `name` says which site file it is, if that is known."""
    expected = name or keys.SITE_FILE
    wrong_files.require_configuration(file, expected)
    found = definitions.read_definitions(definitions.file_with_includes(file, expected, by_name))
    # What core-site.xml includes is most often a mount table, from another folder.
    if found.missing and name != keys.CORE_FILE:
        raise InputError(
            f"This includes {found.missing[0].href}. Bring that file too, in one folder or upload with the others.",
            file=file.name,
            line=found.missing[0].line,
        )
    if not name and found.by_key and all(key.startswith(keys.RESOURCE_TYPES) for key in found.by_key):
        expected = keys.RESOURCE_TYPES_FILE
    return site_merging.SitePart(expected, found.values(), tuple(found.finals), whole=True)
