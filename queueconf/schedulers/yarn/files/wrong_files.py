"""Recognises files that are brought by mistake, and tells the user what each one is and what to bring instead."""

import re
from collections.abc import Collection

from lxml import etree

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import conf_reply, source_code
from queueconf.schedulers.yarn.hadoop_xml import xmlfile

_BRING = f"Bring {keys.MAIN_FILE}, from the ResourceManager's configuration folder"
_FAIR = "This is a Fair Scheduler file. Convert it with `yarn fs2cs`, and bring the capacity-scheduler.xml from that."
_SITE = f"This holds the keys of {keys.SITE_FILE}, and no queues. {_BRING}, with this as its site file."
_CONF = f"This is a reply of /conf, which has the site's keys and no queues. {_BRING}, with this as its site file."
_NODES = f"{_BRING}, and give the nodes' total for each label as the cluster size."

# By a sign near the start, which a broken or cut-off file has too.
_KINDS = (
    (rb"<allocations[\s>/]", _FAIR),
    (rb"(?i)<(!doctype )?html[\s>]", f"This is a web page. {_BRING}, or save the raw file instead of the page."),
    (
        rb'"schedulerInfo"\s*:|<schedulerInfo[\s>]',
        "This is a reply of /ws/v1/cluster/scheduler, which has results and not settings. "
        f"{_BRING}, or the reply of /ws/v1/cluster/scheduler-conf. This file can go with it, as the live queues.",
    ),
    (rb'"nodeHostName"|<nodeHostName>', f"This is a reply of /ws/v1/cluster/nodes, which has no queues. {_NODES}"),
    (rb'["<]nodeLabels?Info[">]', f"This is the list of a cluster's node labels, which has no queues. {_NODES}"),
    (rb'["<]RemoteException[">]', f"This is an error that the ResourceManager answered with. {_BRING}."),
    (
        rb"is only supported by MutableConfScheduler",
        f"This ResourceManager keeps its queues in a file, so /scheduler-conf has nothing to give. {_BRING}.",
    ),
    (rb"\AHTTP/[12]", "This starts with HTTP headers. Save the reply's body alone, such as with curl without -i."),
    (rb"\A\x1f\x8b", "This is compressed with gzip. Unpack it and bring its files."),
)


def require_configuration(file: InputFile, name: str) -> None:
    """Raises InputError unless the file is a Hadoop <configuration>. `name` is the file that it should be."""
    with source_code.explain_parse_errors(file):
        root = etree.QName(xmlfile.parse(file)).localname
    if root != "configuration":
        raise InputError(f"The root element is <{root}>, where {name} has <configuration>.", file=file.name)
    source_code.refuse_xml_template(file)


def require_not_empty(file: InputFile) -> None:
    if not file.data.removeprefix(b"\xef\xbb\xbf").strip():
        raise InputError("The file is empty.", file=file.name)


def wrong_file_error(file: InputFile) -> InputError | None:
    """Returns the error for a file of a known wrong kind, such as a web page or a Fair Scheduler file, or None."""
    if keys.PREFIX.encode() in file.data and not re.match(rb"(?i)\s*(HTTP/|<(!doctype )?html)", file.data):
        return None
    start = file.data[:20_000]
    return next((InputError(cause, file=file.name) for sign, cause in _KINDS if re.search(sign, start)), None)


def no_queues_error(file: InputFile, names: Collection[str]) -> InputError:
    """Returns the error for a readable file that sets the keys `names`, and no queues."""
    if not names and (refusal := source_code.source_code_error(file)):
        return refusal
    if conf_reply.is_reply(file):
        cause = _CONF
    elif any(key.startswith(keys.HADOOP_1_PREFIX) for key in names):
        cause = f"This is for the scheduler of Hadoop 1, whose keys YARN does not read. {_BRING}, on Hadoop 3."
    elif any(key.startswith("yarn.") for key in names):
        cause = _SITE
    elif any(key.startswith(("fs.", "dfs.", "hadoop.", "mapreduce.")) for key in names):
        cause = f"This is another of Hadoop's files, such as core-site.xml or hdfs-site.xml. {_BRING}."
    elif keys.PREFIX.encode() in file.data:
        cause = (
            "This mentions the scheduler's keys, but sets none in a form that queueconf reads. "
            f"If it is source code or a template, bring what it produces. Otherwise, {_BRING[0].lower()}{_BRING[1:]}."
        )
    else:
        cause = f"No key in this file starts with “{keys.PREFIX}”. {_BRING}."
    return InputError(cause, file=file.name)
