"""Reads a saved reply of /conf, which has every key that the ResourceManager loaded except the scheduler's own file."""

import re
from collections.abc import Iterator

from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import daemon_files
from queueconf.schedulers.yarn.files.key_search import DestinationFile, KeyGroup
from queueconf.schedulers.yarn.hadoop_xml import xmlfile

_SIGN = re.compile(rb'(<source>|"resource"\s{0,9}:\s{0,9}")yarn-default\.xml')


def is_reply(file: InputFile) -> bool:
    """Whether this is a whole reply of /conf. One of /conf?name=KEY does not count: it says nothing of other keys."""
    return bool(_SIGN.search(file.data)) and (b"<configuration" in file.data or b'"properties"' in file.data)


def keys_by_site_file(file: InputFile) -> list[KeyGroup]:
    groups = {name: KeyGroup("", DestinationFile(name), whole=True) for name in keys.SITE_FILES}
    for key, value, final, source in _from_xml(file) if xmlfile.is_xml(file) else _from_json(file):
        group = groups[daemon_files.site_file_named(source) or keys.SITE_FILE]
        group.values[key] = value
        if final == "true":
            group.finals += (key,)
    return list(groups.values())


def _from_xml(file: InputFile) -> Iterator[tuple[str, ...]]:
    for element in xmlfile.parse(file).iter("property"):
        yield tuple(element.findtext(name) or "" for name in ("name", "value", "final", "source"))


def _from_json(file: InputFile) -> Iterator[tuple[str, ...]]:
    document = yamltext.load(file)
    listed = document.get("properties") if isinstance(document, dict) else None
    if not isinstance(listed, list):
        return
    for item in listed:
        if isinstance(item, dict):
            fields = (item.get(name) for name in ("key", "value", "isFinal", "resource"))
            yield tuple(field if isinstance(field, str) else "" for field in fields)
