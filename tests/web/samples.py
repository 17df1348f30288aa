"""Small configuration files of our own."""

import json
from xml.sax.saxutils import escape

from queueconf.core.edits import SetValue
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec

PASSWORD = "a long enough phrase"
KEYS = {
    "root.queues": "prod,users,default",
    "root.maximum-application-lifetime": "86400",
    "root.prod.queues": "etl,streaming",
    "root.prod.capacity": "60",
    "root.prod.maximum-application-lifetime": "14400",
    "root.prod.acl_submit_applications": " ops",
    "root.prod.etl.capacity": "70",
    "root.prod.etl.user-limit-factor": "2",
    "root.prod.streaming.capacity": "30",
    "root.users.capacity": "30",
    "root.users.auto-queue-creation-v2.enabled": "true",
    "root.users.auto-queue-creation-v2.leaf-template.maximum-applications": "25",
    "root.default.capacity": "10",
    "queue-mappings": "u:etl-bot:root.prod.etl,u:%user:root.users.%user",
}


def xml(changes=None, *, prefix="yarn.scheduler.capacity.", keys=KEYS):
    properties = "".join(
        f"  <property>\n    <name>{escape(prefix + name)}</name>\n    <value>{escape(value)}</value>\n  </property>\n"
        for name, value in (keys | (changes or {})).items()
    )
    return f'<?xml version="1.0"?>\n<!-- Kept as it is. -->\n<configuration>\n{properties}</configuration>\n'


def site_xml(keys):
    return xml(prefix="", keys=keys)


def wide_xml(children):
    names = [f"q{number}" for number in range(children)]
    return xml(keys={"root.queues": ",".join(names)} | {f"root.{name}.capacity": "1w" for name in names})


def reply(*users):
    """What a ResourceManager answers when each of these users has a dynamic queue with one application."""
    leaf = {"queueType": "leaf", "creationMethod": "dynamicFlexible", "state": "RUNNING", "numApplications": 1}
    parent = {"queueName": "users", "queueType": "parent", "creationMethod": "static", "state": "RUNNING"}
    parent["queues"] = {"queue": [leaf | {"queueName": name} for name in users]}
    return json.dumps({"scheduler": {"schedulerInfo": {"queueName": "root", "queues": {"queue": [parent]}}}})


def spec_of(text):
    return import_spec([InputFile("capacity-scheduler.xml", text.encode())])


def at(queue, name):
    return Address(section=Section.QUEUE, queue=queue, name=name)


def setting(value, queue="root.prod.etl", name="user-limit-factor"):
    return [SetValue(at=at(queue, name), value=value)]
