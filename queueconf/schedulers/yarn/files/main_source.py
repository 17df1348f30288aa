"""Picks the file that holds the queues from those that the user gave, and reads its keys."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from queueconf.core.secrets.redaction import refuse_secret_text
from queueconf.core.spec.model import NativeFile
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import (
    conf_reply,
    daemon_files,
    extraction,
    key_search,
    secrets,
    site_merging,
    wrong_files,
)
from queueconf.schedulers.yarn.hadoop_xml import definitions, xmlfile


class MainSource(NamedTuple):
    """The file that holds the queues, and what was read from it."""

    name: str
    values: dict[str, str]
    # The keys that were given with no value.
    emptied: frozenset[str] = frozenset()
    site: Sequence[site_merging.SitePart] = ()
    # Empty unless the file is the scheduler's own XML, which is kept whole.
    files: tuple[NativeFile, ...] = ()
    # Why an XML file is taken for a daemon's file, and so is not kept whole.
    why_not_kept: str | None = None
    # The keys, and the lines of comments, where something that looks like a secret was left out.
    secrets: Sequence[str] = ()


def index_by_name(files: Sequence[InputFile]) -> dict[str, InputFile]:
    """Maps the files by their names without folders. Raises InputError if two different files share a name."""
    by_name: dict[str, InputFile] = {}
    for file in files:
        if by_name.setdefault(name := definitions.base_name(file.name), file).data != file.data:
            raise InputError(f"Two different files are named {name}. Bring one of them.")
    return by_name


def find_main_source(by_name: Mapping[str, InputFile]) -> MainSource:
    if len(by_name) == 1:
        return _read(next(iter(by_name.values())), {})
    if keys.MAIN_FILE in by_name:
        return _read(by_name[keys.MAIN_FILE], by_name)
    sources, errors = [], []
    for file in by_name.values():
        try:
            sources.append(_read(file, by_name))
        except InputError as error:
            if keys.PREFIX.encode() in file.data and definitions.base_name(file.name) not in keys.SITE_FILES:
                errors.append(error)
    included = {file.name for source in sources for file in source.files[1:]}
    sources = [source for source in sources if definitions.base_name(source.name) not in included]
    if len(sources) > 1:
        raise InputError(
            f"{sources[0].name} and {sources[1].name} both hold scheduler keys. "
            f"Bring one of them, or name the main one {keys.MAIN_FILE}."
        )
    if sources:
        return sources[0]
    raise errors[0] if errors else InputError(f"None of these files holds queues. Bring {keys.MAIN_FILE}.")


def _read(file: InputFile, by_name: Mapping[str, InputFile]) -> MainSource:
    wrong_files.require_not_empty(file)
    wrong_files.refuse_known_wrong_file(file)
    if conf_reply.is_reply(file):
        # Such a reply has queues only if yarn-site.xml defines them.
        return _source_from_groups(file, conf_reply.keys_by_site_file(file))._replace(
            why_not_kept="it is a reply of /conf"
        )
    if xmlfile.is_document(file):
        return _read_xml(file, by_name)
    try:
        with wrong_files.explain_parse_errors(file):
            groups = key_search.find_key_groups(file)
    except InputError:
        if xmlfile.is_xml(file) or b"yarn" in file.data.replace(b"\0", b""):
            raise
        raise wrong_files.no_queues_error(file, ()) from None
    return _source_from_groups(file, groups)


def _read_xml(file: InputFile, by_name: Mapping[str, InputFile]) -> MainSource:
    wrong_files.require_configuration(file, keys.MAIN_FILE)
    # The site's keys are in force anyway, and its file is never kept.
    files = definitions.file_with_includes(
        file, keys.MAIN_FILE, {name: other for name, other in by_name.items() if name != keys.SITE_FILE}
    )
    found = definitions.read_definitions(files)
    for included in files[1:]:
        names = {definition.key for definition in found.in_order if definition.file == included.name}
        if daemon_files.why_daemon_file(included.name, names):
            raise InputError(
                f"This includes {included.name}, which may hold passwords and would be stored. Leave that file out.",
                file=file.name,
            )
    if reason := daemon_files.why_daemon_file(definitions.base_name(file.name), found.by_key):
        # Such as yarn-site.xml with the queues in it.
        whole = daemon_files.site_file_named(definitions.base_name(file.name)) == keys.SITE_FILE
        group = key_search.KeyGroup(
            "", key_search.DestinationFile.SITE, dict(found.values()), tuple(found.finals), whole
        )
        return _source_from_groups(file, [group])._replace(why_not_kept=reason)
    blank = not found.by_key and definitions.base_name(file.name) == keys.MAIN_FILE
    if not (blank or found.missing or any(key.startswith((keys.PREFIX, keys.HADOOP_1_PREFIX)) for key in found.by_key)):
        raise wrong_files.no_queues_error(file, found.by_key)
    stored = {name for name, given in {**by_name, keys.MAIN_FILE: file}.items() if given.is_stored}
    files, places = secrets.strip_secrets_from_files(files, stored)
    return MainSource(file.name, definitions.read_definitions(files).values(), files=files, secrets=places)


def _source_from_groups(file: InputFile, groups: Sequence[key_search.KeyGroup]) -> MainSource:
    found = extraction.extract_keys(groups, file.name)
    if not found.values and not found.emptied:
        raise wrong_files.no_queues_error(file, [key for group in groups for key in group.values])
    left_out = [key for key, text in found.values.items() if daemon_files.is_secret_key(key, text)]
    values = {key: text for key, text in found.values.items() if key not in left_out}
    for key, text in values.items():
        refuse_secret_text(key, text)
    return MainSource(file.name, values, found.emptied, found.site, secrets=left_out)
