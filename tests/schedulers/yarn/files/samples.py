"""Small files for YARN's tests, and short ways to write, import, edit and export them."""

import csv

from queueconf.core.edits import apply_edits, edits_from_json, edits_to_json
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.keys import MAIN_FILE, PREFIX, native_values

TWO_QUEUES = {"root.queues": "etl,bi", "root.etl.capacity": "60", "root.bi.capacity": "40"}

# Most of what a lossless export has to get right.
AWKWARD = """\
<?xml version='1.0'?>
<?xml-stylesheet type="text/xsl" href="configuration.xsl"?>
<!-- Café: <property><name>not.a.key</name></property> -->
<configuration>
  <property>
    <name>yarn.scheduler.capacity.root.queues
    </name>
    <value>etl, bi</value>
    <description>Two teams &amp; no more.</description>
  </property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>10</value></property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.capacity</name>
    <value>60</value>
  </property> <!-- raised -->

	<property name='yarn.scheduler.capacity.root.bi.capacity' value='${share}' />
  <property><name>share</name><value>40</value><final>true</final></property>
  <property><name>share</name><value>99</value></property>
  <property><name>yarn.scheduler.capacity.root.acl_submit_applications</name><value> </value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value><![CDATA[u:a&b:etl]]></value></property>
  <property><name>yarn.scheduler.capacity.root.bi.state</name><value/></property>
  <property><name>yarn.scheduler.capacity.root.gone.capacity</name><value>&#53;</value></property>
</configuration>
"""


def full(values):
    return {PREFIX + name: text for name, text in values.items()}


def properties(values):
    return "".join(f"<property><name>{key}</name><value>{text}</value></property>\n" for key, text in values.items())


def xml(values, more=""):
    return f'<configuration xmlns:xi="http://www.w3.org/2001/XInclude">\n{properties(values)}{more}</configuration>\n'


def lines(values):
    return "".join(f"{key}={text}\n" for key, text in values.items())


def file(content, name=MAIN_FILE):
    return InputFile(name, content if isinstance(content, bytes) else content.encode())


def imported(content, name=MAIN_FILE, site=None, **options):
    return import_spec([file(content, name)], site=[site] if site else [], **options)


def imported_folder(contents, **options):
    return import_spec([file(content, name) for name, content in contents.items()], **options)


def keys_of(spec):
    return {key.removeprefix(PREFIX): text for key, text in native_values(spec).items()}


def exported(spec):
    return YARN.write(spec)[MAIN_FILE]


def declared(encoding, text=AWKWARD):
    return text.replace("version='1.0'", f"version='1.0' encoding='{encoding}'")


SAVED = {
    "utf-8": AWKWARD.encode(),
    "crlf": AWKWARD.replace("\n", "\r\n").encode(),
    "cr": AWKWARD.replace("\n", "\r").encode(),
    "bom": AWKWARD.encode("utf-8-sig"),
    "no final newline": AWKWARD.rstrip().encode(),
    "bare doctype": AWKWARD.replace("<configuration>", "<!DOCTYPE configuration>\n<configuration>").encode(),
    "utf-16-le": ("\ufeff" + declared("UTF-16")).encode("utf-16-le"),
    "utf-16-be": ("\ufeff" + declared("UTF-16")).encode("utf-16-be"),
    "utf-16 undeclared": ("\ufeff" + AWKWARD).encode("utf-16-le"),
    "latin-1": declared("ISO-8859-1").encode("latin-1"),
    "gbk": declared("GBK", AWKWARD.replace("Café", "队列")).encode("gbk"),
}


def include(href, fallback=None):
    inside = "" if fallback is None else f"<xi:fallback>{fallback}</xi:fallback>"
    return f'<xi:include href="{href}">{inside}</xi:include>\n'


def at(queue, name):
    return Address(section=Section.QUEUE if queue else Section.SETTINGS, queue=queue, name=name)


def moved(spec, *steps):
    for path, to in steps:
        plan = YARN.editors.hierarchy.move(spec, path, to)
        spec = apply_edits(spec, edits_from_json(edits_to_json(plan.edits)))
    return spec


def some_move(spec, names, chance):
    """Favours the names that were in use before, which is how swaps and ways back come about."""
    path = chance.choice([each for each in spec.queues if each != "root"])
    parent = path.rpartition(".")[0] if chance.random() < 0.5 else chance.choice(list(spec.queues))
    return path, f"{parent}.{chance.choice(names)}"


def facts(path):
    """Returns the form and the number of queues that SOURCES.tsv gives for a file of the corpus."""
    with (path.parent / "SOURCES.tsv").open(encoding="utf-8") as table:
        row = next(row for row in csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE) if row[0] == path.name)
    return row[5], int(row[6] or 1)


def is_own_xml(path):
    return facts(path)[0].removeprefix("Hadoop 1 ").startswith("capacity-scheduler.xml")


COMPOSED = """\
format: 1
scheduler: yarn
version: "3.4"
layers:
  - {name: site, values: {limits: {burst: 2}}}
  - {name: warehouse, values: {limits: {bi: "{{ limits.burst * 2 }}"}}}
presets:
  base: {user-limit-factor: 1.5, priority: 1, maximum-application-lifetime: "{{ limits.bi * 900 }}"}
  interactive: {ordering-policy: fair, user-limit-factor: "{{ limits.bi }}"}
settings:
  maximum-am-resource-percent: "{{ limits.burst / 10 }}"
queues:
  root.analytics: {presets: [base], set: {capacity: 4w}}
  root.analytics.adhoc: {set: {capacity: 1w}}
  root.analytics.bi:
    presets: [base, interactive]
    set: {capacity: "{{ limits.burst + 1 }}w", priority: 5}
"""
