"""The same keys in each vendor's kind of document, and replies of /conf."""

import json
import textwrap
from xml.sax.saxutils import escape

from tests.schedulers.yarn.files.samples import TWO_QUEUES, full, lines, properties, xml

OWN = TWO_QUEUES | {"root.acl_submit_applications": " ", "root.bi.acl_submit_applications": " staff"}

KEYS = full(OWN)

SITE = {"yarn.acl.enable": "true"}

SECRETS = {"yarn.resourcemanager.zk-auth": "hunter2", "fs.s3a.secret.key": "hunter2"}


def prefixed(prefix, values):
    return {prefix + key: text for key, text in values.items()}


def pairs(values, name="name"):
    return [{name: key, "value": text} for key, text in values.items()]


def block(text):
    return "|\n" + textwrap.indent(text, "    ")


DOCUMENTS = {
    "ambari text": lines(KEYS | SITE | SECRETS),
    "ambari text from windows": "\ufeff# queues\r\n\r\n" + lines(KEYS | SITE).replace("\n", "\r\n"),
    "ambari api": {
        "items": [
            {"type": "yarn-site", "properties": SITE | SECRETS},
            {
                "type": "capacity-scheduler",
                "properties": KEYS,
                "properties_attributes": {"final": dict.fromkeys(KEYS, "true")},
            },
        ]
    },
    "blueprint": {"configurations": [{"capacity-scheduler": {"properties": KEYS}}, {"yarn-site": SITE | SECRETS}]},
    "emr": [
        {"Classification": "capacity-scheduler", "Properties": KEYS},
        {"Classification": "yarn-site", "Properties": SITE | SECRETS},
        {"Classification": "mapred-site", "Properties": {"yarn.acl.enable": "false"}},
    ],
    "the same set twice": {"primary": KEYS | SITE, "core": KEYS | SITE},
    "json in a string": {"configurations_json": json.dumps([{"Properties": KEYS | SITE | SECRETS}])},
    "dataproc": {"properties": prefixed("capacity-scheduler:", KEYS) | prefixed("yarn:", SITE | SECRETS)},
    "cloudera": {
        "configs": pairs(
            {
                "resourcemanager_capacity_scheduler_configuration": xml(KEYS),
                "resourcemanager_config_safety_valve": properties(SITE | SECRETS),
                "password": "hunter2",
            }
        )
    },
    "scheduler-conf": {"property": pairs(KEYS | SITE)},
    "conf servlet": {"properties": pairs(KEYS | SITE | SECRETS, "key")},
    "conf servlet as xml": xml(KEYS | SITE | SECRETS),
    "bare properties": "<!-- pasted -->\n" + properties(KEYS | SITE),
    "env file": lines(prefixed("CAPACITY-SCHEDULER.XML_", KEYS) | prefixed("YARN-SITE.XML_", SITE | SECRETS)),
    "compose": {"environment": lines(prefixed("CAPACITY-SCHEDULER.XML_", KEYS) | SITE | SECRETS).splitlines()},
    "config map": (
        f"kind: Secret\ndata: {{password: hunter2}}\n---\nkind: ConfigMap\ndata:\n"
        f"  capacity-scheduler.xml: {block(xml(KEYS))}  yarn-site.xml: {block(xml(SITE | SECRETS))}"
    ),
    "terraform template": (
        f"keys: {json.dumps(KEYS | SITE)}\nhive:\n  %{{~ if glue ~}}\n  password: hunter2\n  %{{~ endif ~}}\n"
    ),
}


def as_text(document):
    return document if isinstance(document, str) else json.dumps(document, indent="\t")


ACLS, TYPES = "yarn.acl.enable", "yarn.resource-types"

# A key, its value, whether it is final, and where the daemon found it.
LOADED = [
    (ACLS, "true", True, "yarn-site.xml"),
    ("yarn.scheduler.capacity.node-locality-delay", "20", False, "yarn-site.xml"),
    ("yarn.scheduler.minimum-allocation-mb", "1024", False, "yarn-default.xml"),
    (TYPES, "gpu", False, "resource-types.xml"),
    ("apps", "7", False, "core-site.xml"),
    ("fs.s3a.secret.key", "hunter2", False, "core-site.xml"),
]

CONF_JSON = {"properties": [dict(zip(("key", "value", "isFinal", "resource"), row, strict=True)) for row in LOADED]}

CONF_XML = "<configuration>{}</configuration>".format(
    "".join(
        f"<property><name>{key}</name><value>{escape(value)}</value><final>{json.dumps(final)}</final>"
        f"<source>{source}</source></property>"
        for key, value, final, source in LOADED
    )
)
