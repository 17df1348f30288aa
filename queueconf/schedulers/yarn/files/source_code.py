"""Tells source code and templates, which only produce a configuration, from a configuration."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.yarn.hadoop_xml import xmlfile

_SEARCHED_BYTES = 500_000
_DEPLOYED = "the file that it produces, from the ResourceManager's configuration folder"


class _Language(NamedTuple):
    what: str
    suffixes: tuple[str, ...]
    sign: bytes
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
    """Returns the error for a file that is source code or a template, or None."""
    language = _language_of(file)
    return _error_for(file, language) if language else None


def refuse_xml_template(file: InputFile) -> None:
    """Refuses XML with a template's loops or conditions between its elements. It would parse with every branch in
    force.
    """
    if any(sign in file.data for sign in (b"{%", b"{{", b"%{")):
        root = xmlfile.parse(file)
        elements = [root, *root.iterfind("property")]
        between = [text for each in elements for text in (each.text, *(child.tail for child in each)) if text]
        if any(map(_STATEMENT.search, between)):
            raise _error_for(file, _language_of(file) or _PLACEHOLDERS)


def _language_of(file: InputFile) -> _Language | None:
    return _language_by_name(file) or _language_by_content(file)


def _language_by_name(file: InputFile) -> _Language | None:
    return next((each for each in _LANGUAGES if file.name.lower().endswith(each.suffixes)), None)


def _language_by_content(file: InputFile) -> _Language | None:
    return next((each for each in _LANGUAGES if re.search(each.sign, file.data[:_SEARCHED_BYTES], re.M)), None)


def _error_for(file: InputFile, language: _Language) -> InputError:
    return InputError(f"This is {language.what}, which queueconf does not run. Bring {language.bring}.", file=file.name)
