"""Which of core-site.xml, yarn-site.xml and resource-types.xml a starting ResourceManager takes a key from."""

import itertools

import pytest

from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.yarn.keys import SITE_FILE, SITE_FILES
from tests.oracle.yarn.case import Case

QUEUES = {"root.queues": "a", "root.a.capacity": "100", "root.a.maximum-applications": "${apps}"}
# What one file says of the variable: nothing, a value, a final value, or that it is final and no more.
FORMS = ("", "<value>{}</value>", "<value>{}</value><final>true</final>", "<final>true</final>")
EVERY = list(itertools.product(FORMS, repeat=len(SITE_FILES)))


def site_file(form, value):
    definition = f"<property><name>apps</name>{form.format(value)}</property>" if form else ""
    return f"<configuration>{definition}</configuration>"


@pytest.mark.parametrize("forms", EVERY)
def test_a_variable_comes_from_the_file_that_hadoop_takes_it_from(resource_manager, forms):
    files = {name: site_file(forms[index], index + 1) for index, name in enumerate(SITE_FILES)}
    case = Case(QUEUES, files.pop(SITE_FILE), beside=files)
    [real], spec = case.ask(resource_manager()), case.spec()
    if "refusal" in real:
        assert "${apps}" in real["refusal"]
        assert "apps" not in spec.site.set
    else:
        apps = real["queues"]["root.a"]["maximum-applications"]
        assert scheduler_for(spec).resolve(spec).find("root.a").get("maximum-applications") == apps
        assert spec.site.sources.get("apps", SITE_FILE) == SITE_FILES[apps - 1]
