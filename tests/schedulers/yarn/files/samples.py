"""Small files, and the short ways that the tests read them."""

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
