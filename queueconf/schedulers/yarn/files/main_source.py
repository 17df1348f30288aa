"""Picks the file that holds the queues from those that the user gave, and reads its keys."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from queueconf.core.secrets.redaction import refuse_secret_text
from queueconf.core.spec.model import NativeFile
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import conf_reply, daemon_files, key_search, secrets, source_code, wrong_files
from queueconf.schedulers.yarn.files.extraction import extract_keys
from queueconf.schedulers.yarn.files.site_merging import SitePart
from queueconf.schedulers.yarn.hadoop_xml import xmlfile
from queueconf.schedulers.yarn.hadoop_xml.definitions import base_name, file_with_includes, read_definitions


class MainSource(NamedTuple):
    """The file that holds the queues, and what was read from it."""

    name: str
    values: dict[str, str]
    emptied: frozenset[str] = frozenset()
    site: Sequence[SitePart] = ()
    # Empty unless the file is the scheduler's own XML, which is kept whole.
    files: tuple[NativeFile, ...] = ()
    # Why a whole XML file is not kept after all.
    daemon_sign: str | None = None
    # The keys, and the lines of comments, where something that looks like a secret was left out.
    secrets: Sequence[str] = ()


def index_by_name(files: Sequence[InputFile]) -> dict[str, InputFile]:
    """Maps the files by their names without folders. Raises InputError if two different files share a name."""
    named: dict[str, InputFile] = {}
    for file in files:
        if named.setdefault(name := base_name(file.name), file).data != file.data:
            raise InputError(f"Two different files are named {name}. Bring one of them.")
    return named


def find_main_source(named: Mapping[str, InputFile]) -> MainSource:
    if len(named) == 1:
        return _read(next(iter(named.values())), {})
    if keys.MAIN_FILE in named:
        return _read(named[keys.MAIN_FILE], named)
    sources, errors = [], []
    for file in named.values():
        try:
            sources.append(_read(file, named))
        except InputError as error:
            if keys.PREFIX.encode() in file.data and base_name(file.name) not in keys.SITE_FILES:
                errors.append(error)
    included = {file.name for source in sources for file in source.files[1:]}
    sources = [source for source in sources if base_name(source.name) not in included]
    if len(sources) > 1:
        raise InputError(
            f"{sources[0].name} and {sources[1].name} both hold scheduler keys. "
            f"Bring one of them, or name the main one {keys.MAIN_FILE}."
        )
    if sources:
        return sources[0]
    raise errors[0] if errors else InputError(f"None of these files holds queues. Bring {keys.MAIN_FILE}.")


def _read(file: InputFile, named: Mapping[str, InputFile]) -> MainSource:
    wrong_files.require_not_empty(file)
    if error := wrong_files.wrong_file_error(file):
        raise error
    if conf_reply.is_reply(file):
        # It has queues only where yarn-site.xml has them.
        return _source_from_groups(file, conf_reply.read_groups(file))._replace(daemon_sign="it is a reply of /conf")
    if xmlfile.is_document(file):
        return _read_xml(file, named)
    try:
        with source_code.explain_parse_errors(file):
            groups = key_search.find_key_groups(file)
    except InputError:
        if xmlfile.is_xml(file) or b"yarn" in file.data.replace(b"\0", b""):
            raise
        raise wrong_files.no_queues_error(file, ()) from None
    return _source_from_groups(file, groups)


def _read_xml(file: InputFile, named: Mapping[str, InputFile]) -> MainSource:
    wrong_files.require_configuration(file, keys.MAIN_FILE)
    # The site's keys are in force anyway, and its file is never kept.
    files = file_with_includes(
        file, keys.MAIN_FILE, {name: each for name, each in named.items() if name != keys.SITE_FILE}
    )
    found = read_definitions(files)
    for included in files[1:]:
        names = {key for key, every in found.by_key.items() if any(each.file == included.name for each in every)}
        if daemon_files.why_daemon_file(included.name, names):
            cause = f"This includes {included.name}, which may hold passwords and would be stored. Leave that file out."
            raise InputError(cause, file=file.name)
    if sign := daemon_files.why_daemon_file(base_name(file.name), found.by_key):
        # Such as yarn-site.xml with the queues in it.
        whole = daemon_files.site_file_named(base_name(file.name)) == keys.SITE_FILE
        group = key_search.KeyGroup(
            "", key_search.DestinationFile.SITE, dict(found.values()), tuple(found.finals), whole
        )
        return _source_from_groups(file, [group])._replace(daemon_sign=sign)
    blank = not found.by_key and base_name(file.name) == keys.MAIN_FILE
    if not (blank or found.missing or any(key.startswith((keys.PREFIX, keys.HADOOP_1_PREFIX)) for key in found.by_key)):
        raise wrong_files.no_queues_error(file, found.by_key)
    stored = {name for name, each in {**named, keys.MAIN_FILE: file}.items() if each.is_stored}
    files, places = secrets.strip_secrets_from_files(files, stored)
    return MainSource(file.name, read_definitions(files).values(), files=files, secrets=places)


def _source_from_groups(file: InputFile, groups: Sequence[key_search.KeyGroup]) -> MainSource:
    found = extract_keys(groups, file.name)
    if not found.values and not found.emptied:
        raise wrong_files.no_queues_error(file, [key for group in groups for key in group.values])
    left_out = [key for key, text in found.values.items() if daemon_files.is_secret_key(key, text)]
    values = {key: text for key, text in found.values.items() if key not in left_out}
    for key, text in values.items():
        refuse_secret_text(key, text)
    return MainSource(file.name, values, found.emptied, found.site, secrets=left_out)
