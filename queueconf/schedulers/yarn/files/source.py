"""Picks, from the files given, the one that holds the queues, and reads its keys."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from queueconf.core.secrets.secrecy import refuse_secret_text
from queueconf.core.spec.model import NativeFile
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import conf_reply, daemons, foreign, search, secrets, source_code, xmlfile
from queueconf.schedulers.yarn.files.definitions import base_name, definitions_in, with_includes
from queueconf.schedulers.yarn.files.extract import extract
from queueconf.schedulers.yarn.files.site_order import SitePart


class Source(NamedTuple):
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


def by_name(files: Sequence[InputFile]) -> dict[str, InputFile]:
    named: dict[str, InputFile] = {}
    for file in files:
        if named.setdefault(name := base_name(file.name), file).data != file.data:
            raise InputError(f"Two different files are named {name}. Bring one of them.")
    return named


def find_source(named: Mapping[str, InputFile]) -> Source:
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


def _read(file: InputFile, named: Mapping[str, InputFile]) -> Source:
    foreign.must_not_be_empty(file)
    if error := foreign.recognise(file):
        raise error
    if conf_reply.is_reply(file):
        # It has queues only where yarn-site.xml has them.
        return _extracted(file, conf_reply.groups_in(file))._replace(daemon_sign="it is a reply of /conf")
    if xmlfile.is_document(file):
        return _read_xml(file, named)
    try:
        with source_code.explained(file):
            groups = search.groups_in(file)
    except InputError:
        if xmlfile.is_xml(file) or b"yarn" in file.data.replace(b"\0", b""):
            raise
        raise foreign.no_queues(file, ()) from None
    return _extracted(file, groups)


def _read_xml(file: InputFile, named: Mapping[str, InputFile]) -> Source:
    foreign.must_be_configuration(file, keys.MAIN_FILE)
    # The site's keys are in force anyway, and its file is never kept.
    files = with_includes(file, keys.MAIN_FILE, {name: each for name, each in named.items() if name != keys.SITE_FILE})
    found = definitions_in(files)
    for included in files[1:]:
        names = {key for key, every in found.by_key.items() if any(each.file == included.name for each in every)}
        if daemons.daemon_sign(included.name, names):
            cause = f"This includes {included.name}, which may hold passwords and would be stored. Leave that file out."
            raise InputError(cause, file=file.name)
    if sign := daemons.daemon_sign(base_name(file.name), found.by_key):
        # Such as yarn-site.xml with the queues in it.
        whole = daemons.site_file_named(base_name(file.name)) == keys.SITE_FILE
        group = search.Group("", search.Target.SITE, dict(found.values()), tuple(found.finals), whole)
        return _extracted(file, [group])._replace(daemon_sign=sign)
    blank = not found.by_key and base_name(file.name) == keys.MAIN_FILE
    if not (blank or found.missing or any(key.startswith((keys.PREFIX, keys.HADOOP_1_PREFIX)) for key in found.by_key)):
        raise foreign.no_queues(file, found.by_key)
    stored = {name for name, each in {**named, keys.MAIN_FILE: file}.items() if each.is_stored}
    files, places = secrets.strip_secrets_from_files(files, stored)
    return Source(file.name, definitions_in(files).values(), files=files, secrets=places)


def _extracted(file: InputFile, groups: Sequence[search.Group]) -> Source:
    found = extract(groups, file.name)
    if not found.values and not found.emptied:
        raise foreign.no_queues(file, [key for group in groups for key in group.values])
    left_out = [key for key, text in found.values.items() if daemons.is_secret_key(key, text)]
    values = {key: text for key, text in found.values.items() if key not in left_out}
    for key, text in values.items():
        refuse_secret_text(key, text)
    return Source(file.name, values, found.emptied, found.site, secrets=left_out)
