"""Other people's capacity-scheduler.xml files: the same verdict and values as the ResourceManager's."""

import re

import pytest

from queueconf.core.text.inputs import InputError
from tests.corpus import corpus_files
from tests.oracle.yarn.case import NODES, Case
from tests.oracle.yarn.compare import differences
from tests.oracle.yarn.resourcemanager import RELEASES

OTHER_KINDS = ("fair-scheduler", "rest-", "yarn-site")
LABELLED = {"memory-mb": 65536, "vcores": 24}


@pytest.mark.parametrize("version", RELEASES)
@pytest.mark.parametrize("path", corpus_files("yarn", "*.xml"))
def test_same_answer(resource_manager, path, version):
    data = path.read_bytes()
    labels = {label.decode() for label in re.findall(rb"accessible-node-labels\.(\w+)\.", data)}
    case = Case(data, nodes=NODES | dict.fromkeys(sorted(labels), LABELLED), version=version)
    real = case.ask(resource_manager(version))
    if path.name.startswith(OTHER_KINDS):
        assert "refusal" in real[0]
        with pytest.raises(InputError):
            case.spec()
        return
    case.steps = [{"user": "u1", "groups": ["g1"], "queue": queue} for queue in ["", *real[0].get("queues", ())]]
    assert differences(case, case.ask(resource_manager(version))) == []
