"""Recognises files that are brought by mistake, and tells the user what each one is and what to bring instead.

These are other replies and files of Hadoop's, and source code or templates that only produce a configuration.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lxml import etree

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import conf_reply
from queueconf.schedulers.yarn.hadoop_xml import xmlfile

_BRING = f"Bring {keys.MAIN_FILE}, from the ResourceManager's configuration folder"
_NODES = f"{_BRING}, and give the nodes' total for each label as the cluster size."

# Each is recognised by a pattern near the start, which a broken or cut-off file has too.
_WRONG_KINDS = (
    (
        rb"<allocations[\s>/]",
        "This is a Fair Scheduler file. Convert it with `yarn fs2cs`, and bring the capacity-scheduler.xml from that.",
    ),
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

_SEARCHED_BYTES = 500_000
_DEPLOYED = "the file that it produces, from the ResourceManager's configuration folder"


def require_configuration(file: InputFile, name: str) -> None:
    """Raises InputError unless the file is a Hadoop <configuration>. `name` is the file that it should be."""
    with explain_parse_errors(file):
        root = xmlfile.parse(file)
    if (tag := etree.QName(root).localname) != "configuration":
        raise InputError(f"The root element is <{tag}>, where {name} has <configuration>.", file=file.name)
    # XML with a template's loops or conditions between its elements would parse with every branch in force.
    if any(pattern in file.data for pattern in (b"{%", b"{{", b"%{")):
        elements = [root, *root.iterfind("property")]
        between = [text for element in elements for text in (element.text, *(child.tail for child in element)) if text]
        if any(map(_STATEMENT.search, between)):
            raise source_code_error(file) or _error_for(file, _PLACEHOLDERS)


def require_not_empty(file: InputFile) -> None:
    if not file.data.removeprefix(b"\xef\xbb\xbf").strip():
        raise InputError("The file is empty.", file=file.name)


def refuse_known_wrong_file(file: InputFile) -> None:
    """Raises InputError for a file of a known wrong kind, such as a web page or a Fair Scheduler file."""
    if keys.PREFIX.encode() not in file.data or re.match(rb"(?i)\s*(HTTP/|<(!doctype )?html)", file.data):
        for pattern, cause in _WRONG_KINDS:
            if re.search(pattern, file.data[:20_000]):
                raise InputError(cause, file=file.name)


def no_queues_error(file: InputFile, names: Collection[str]) -> InputError:
    """Returns the error for a readable file that sets the keys `names`, and no queues."""
    if not names and (refusal := source_code_error(file)):
        return refusal
    if conf_reply.is_reply(file):
        cause = (
            f"This is a reply of /conf, which has the site's keys and no queues. {_BRING}, with this as its site file."
        )
    elif any(key.startswith(keys.HADOOP_1_PREFIX) for key in names):
        cause = f"This is for the scheduler of Hadoop 1, whose keys YARN does not read. {_BRING}, on Hadoop 3."
    elif any(key.startswith("yarn.") for key in names):
        cause = f"This holds the keys of {keys.SITE_FILE}, and no queues. {_BRING}, with this as its site file."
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


class _Language(NamedTuple):
    what: str
    suffixes: tuple[str, ...]
    pattern: bytes
    bring: str = _DEPLOYED


_PLACEHOLDERS = _Language("a template", (".tpl", ".tmpl", ".tftpl"), rb"(?<!\{)\{\{ *[\w.$]")
# A script often holds a template, so programs come first.
_LANGUAGES = (
    _Language(
        "Terraform source code",
        (".tf", ".tfvars", ".hcl"),
        rb'^((resource|module|variable|data)( +"[\w-]+"){1,2}|locals) *\{|= *(jsonencode\(|<<-?[A-Z]+\r?$)',
        f"the JSON that it gives the cluster, such as what `aws emr describe-cluster` prints, or {_DEPLOYED}",
    ),
    _Language("Python source code", (".py",), rb"\A#!.*python|^(import [\w.]+\r?$|from [\w.]+ import |def \w+\()"),
    _Language("a shell script or command", (".sh", ".bash"), rb"\A#!|^(aws emr|gcloud dataproc|cat [<>]|sed -i|echo )"),
    _Language(
        "source code",
        (".java", ".scala", ".kt", ".groovy", ".go", ".js", ".ts", ".rb", ".pp", ".nix"),
        rb"^(package [\w.]+;?\r?$|import .{1,200};\r?$|(require |default\[)['\"])",
    ),
    _Language("an ERB or EPP template, as Puppet and Chef use", (".erb", ".epp"), rb"<%[-=# ]"),
    _Language("a Jinja template, as Ansible and Salt use", (".j2", ".jinja"), rb"\{%[-+]? *(if|for|set|macro)\b"),
    _Language(
        "a Go template, as Helm uses",
        (".gotmpl",),
        rb"\{\{-? *(\$?\.[A-Z]|(range|if|with|include|toYaml) )",
        "what `helm template` prints, or the ConfigMap from the cluster",
    ),
    _PLACEHOLDERS,
)
_STATEMENT = re.compile(r"\{%|\{\{|%\{[~ ]*(if|for)\b")


@contextmanager
def explain_parse_errors(file: InputFile) -> Iterator[None]:
    """Rewords an InputError if the file's name shows that it is source code, and adds a hint if its content does."""
    try:
        yield
    except InputError as error:
        if language := _language_by_name(file):
            raise _error_for(file, language) from None
        if language := _language_by_content(file):
            hint = f"Perhaps this is {language.what}, which queueconf does not run. If so, bring {language.bring}."
            raise InputError(f"{error.cause} {hint}", file=file.name, line=error.line) from None
        raise


def source_code_error(file: InputFile) -> InputError | None:
    language = _language_by_name(file) or _language_by_content(file)
    return _error_for(file, language) if language else None


def _language_by_name(file: InputFile) -> _Language | None:
    return next((language for language in _LANGUAGES if file.name.lower().endswith(language.suffixes)), None)


def _language_by_content(file: InputFile) -> _Language | None:
    start = file.data[:_SEARCHED_BYTES]
    return next((language for language in _LANGUAGES if re.search(language.pattern, start, re.M)), None)


def _error_for(file: InputFile, language: _Language) -> InputError:
    return InputError(f"This is {language.what}, which queueconf does not run. Bring {language.bring}.", file=file.name)
