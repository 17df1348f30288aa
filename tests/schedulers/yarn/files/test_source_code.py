"""Source code and templates are refused with an explanation."""

import re

import pytest

from queueconf.core.text.inputs import InputError
from queueconf.schedulers.importing import import_notices
from tests.schedulers.yarn.files.samples import MAIN_FILE, TWO_QUEUES, exported, file, full, imported, properties, xml

KEY = "yarn.scheduler.capacity.root.queues"
QUEUES = full(TWO_QUEUES)
MORE = properties(full({"root.bi.state": "STOPPED"}))
# By file name: the text, and what it is.
SOURCES = {
    "emr.tf": (f'resource "aws_emr_cluster" "a" {{\n  p = jsonencode({{\n    "{KEY}" = "a"\n  }})\n}}\n', "Terraform"),
    "heredoc.tf": (f'locals {{\n  json = <<EOF\n{{"P": {{\n  "{KEY}": "a",\n  "b": "c"}}}}\nEOF\n}}\n', "Terraform"),
    "loop.xml.j2": (xml(QUEUES, f"{{% for queue in queues %}}{MORE}{{% endfor %}}"), "Jinja"),
    "pillar.yml.j2": (f"{{% if big %}}\n{KEY}: a\n{{% endif %}}\nb: c\n", "Jinja"),
    "lines.j2": (f"{KEY}=a\n{{% if big %}}\nb=c\n{{% endif %}}\n", "Jinja"),
    "queues.xml.erb": (xml({KEY: "<%= @queues %>"}), "ERB"),
    "map.gotmpl": (f"data:\n{{{{- if .Values.on }}}}\n  {KEY}: a\n{{{{- end }}}}\n", "Go template.*helm template"),
    "range.gotmpl": (xml(QUEUES, f"{{{{- range .Values.queues }}}}{MORE}{{{{- end }}}}"), "Go template"),
    "vars.tpl": (f"{KEY}: {{{{ queues }}}}\n", "a template"),
    "stack.py": (f'import boto3\n\nKEYS = {{"{KEY}": "a"}}\nboto3.client("emr")\n', "Python"),
    "setup.sh": (f"#!/bin/sh\ncat > c.xml <<EOF\n{xml(QUEUES)}EOF\n", "shell"),
    "create.sh": (f"gcloud dataproc clusters create a \\\n  --properties capacity-scheduler:{KEY}=a\n", "shell"),
    "Test.java": (f'package a.b;\nclass Test {{ void f() {{ conf.set("{KEY}", "a"); }} }}\n', "is source code"),
}


@pytest.mark.parametrize("pasted", [False, True])
@pytest.mark.parametrize("name", SOURCES)
def test_source_code_is_called_that_with_what_to_bring(name, pasted):
    text, kind = SOURCES[name]
    with pytest.raises(InputError, match=kind) as refusal:
        imported(text, MAIN_FILE if pasted else name)
    assert re.search(r"does not run.*[Bb]ring ", str(refusal.value))


def test_a_typo_keeps_its_line_where_a_comment_only_looks_like_a_template():
    with pytest.raises(InputError, match=r"line 3: .*mismatch.*Perhaps this is a template"):
        imported("<configuration>\n<!-- {{ foo }} -->\n<property><name>a</nme></property>\n</configuration>")


def test_a_template_is_no_site_file_either():
    text = xml({"yarn.acl.enable": "false"}, "{% if on %}" + properties({"yarn.acl.enable": "true"}) + "{% endif %}")
    with pytest.raises(InputError, match=r"yarn-site\.xml\.j2: This is a Jinja template"):
        imported(xml(QUEUES), site=file(text, "yarn-site.xml.j2"))


def test_keys_in_an_unknown_language_are_not_said_to_be_absent():
    with pytest.raises(InputError, match="mentions the scheduler's keys, but sets none"):
        imported(f'(set-key "{KEY}" "a")')


@pytest.mark.parametrize("value", ["{{ share }}", "{% if a %}1{% endif %}", '<envVar name="SHARE"/>'])
def test_a_placeholder_in_a_value_imports_with_a_note(value):
    text = xml(QUEUES | full({"root.bi.capacity": value}))
    [notice] = import_notices([file(text)], imported(text))
    assert "placeholder in yarn.scheduler.capacity.root.bi.cap" in notice


def test_a_rendered_file_may_speak_of_its_template():
    text = xml(QUEUES, "<!-- {{ ansible_managed }} {% raw %} -->")
    assert exported(imported(text)) == text.encode()
    assert import_notices([file(text)], imported(text)) == []
