"""What must not be warned about."""

import pytest

from queueconf.core.spec.model import NodeGroup, Site
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.yarn.scheduler import Yarn
from tests.corpus import corpus_files
from tests.schedulers.yarn.warn.examples import BY_USER, FLEXIBLE, MANAGED, NESTED, TEMPLATE, ULF
from tests.schedulers.yarn.warn.support import check_fix, errors, findings, spec_of, warnings

QUIET = {
    "nothing": {},
    "unmodelled keys": {
        "schedule-asynchronously.scheduling-interval-ms": "10",
        "user.first.last.max-parallel-apps": "3",
        "multi-node-sorting.policy.usage.sorting-interval.ms": "10",
        "ordering-policy.priority-utilization.underutilized-preemption.enabled": "true",
        "root.batch.ordering-policy": "fifo-with-partitions",
        "root.batch.ordering-policy.exclusive-enforced-partitions": "gpu",
        "yarn.resourcemanager.monitor.capacity.preemption.observe_only": "true",
    },
    "a plan's keys": {
        "root.batch.reservable": "true",
        "root.batch.acl_list_reservations": "u1",
        f"root.batch.{ULF}": 2,
    },
    "variables": {"burst": "2", "root.gone.capacity": "2", f"root.batch.{ULF}": "${yarn.scheduler.capacity.burst}"}
    | {f"root.default.{ULF}": "${yarn.scheduler.capacity.root.gone.capacity}"},
    "queues named like keys": {
        "root.batch.queues": "capacity,ordering-policy",
        "root.batch.ordering-policy": "utilization",
        "root.batch.capacity.capacity": "50",
        "root.batch.ordering-policy.capacity": "50",
        "root.batch.ordering-policy.ordering-policy": "fair",
        "root.batch.ordering-policy.ordering-policy.fair.enable-size-based-weight": "true",
    },
    "a dotted user": {"root.batch.user-settings.first.last.weight": "0.5"},
    "a future v1 leaf": MANAGED | BY_USER | {"root.batch.u1.priority": "1"},
    "a future v2 leaf named almost like a key": FLEXIBLE | {"root.batch.states.u1.capacity": "3w"},
    "a template that only parents take": FLEXIBLE
    | {TEMPLATE + "capacity": "2w", "root.batch.auto-queue-creation-v2.leaf-template.capacity": "3w"},
    "a repeated name that nothing looks up": NESTED
    | {"root.batch.weekly.queues": "daily", "root.batch.weekly.daily.capacity": "100"},
}


@pytest.mark.parametrize("conf", QUIET.values(), ids=QUIET)
def test_a_sound_file_has_no_finding(conf):
    assert findings(spec_of(conf)) == []


@pytest.mark.parametrize(
    "conf",
    [
        {"root.batch.capacity": None},
        {"root.batch.capacity": "half"},
        NESTED | {"root.default.capacity": "100", "root.batch.capacity": "0"},
        NESTED | {"root.batch.maximum-am-resource-percent": "lots"},
        MANAGED | {"root.batch.leaf-queue-template.capacity": "200"},
        {"root.queues": None},
        {"root.batch.accessible-node-labels.gpu": "50"},
    ],
)
def test_an_error_is_not_echoed(conf):
    assert errors(spec_of(conf))
    assert warnings(spec_of(conf)) == []


def test_an_opposite_is_not_a_typo():
    [warning] = warnings(spec_of({"root.batch.minimum-allocation-mb": "512"}))
    assert "real name" not in warning.message


def test_a_numbered_sibling_is_not_a_typo():
    conf = {"root.queues": "team1", "root.team1.capacity": "100", f"root.team2.{ULF}": "2"}
    spec = spec_of(conf | {"root.default.capacity": None, "root.batch.capacity": None})
    assert [each.code for each in warnings(spec)] == ["unlisted-queue", "no-default-queue"]


def test_the_example_has_its_one_typo():
    [typo] = findings(Yarn().example())
    assert (typo.code, typo.queue, typo.address.name) == ("unread-key", "root.analytics.adhoc", "user-limit-facter")
    assert (typo.file, typo.line > 1) == ("capacity-scheduler.xml", True)
    assert findings(check_fix(Yarn().example(), typo)) == []


@pytest.mark.parametrize("path", corpus_files("yarn", "default-hadoop-*.xml"))
@pytest.mark.parametrize("nodes", [(), (NodeGroup(resources="memory-mb=32768,vcores=32"),)])
@pytest.mark.parametrize("site", [None, Site(), Site(set={"yarn.acl.enable": "true"})])
@pytest.mark.parametrize("version", ["3.3", "3.4", "3.5"])
def test_the_stock_file_is_quiet(path, nodes, site, version):
    spec = import_spec([InputFile(path.name, path.read_bytes())], nodes=nodes, version=version)
    assert findings(spec.model_copy(update={"site": site})) == []


@pytest.mark.parametrize("path", corpus_files("yarn", "*.xml"))
def test_a_real_file_gets_few_warnings_and_their_fixes_work(path):
    try:
        spec = import_spec([InputFile(path.name, path.read_bytes())])
    except InputError:
        pytest.skip("not a scheduler's configuration")
    assert len(warnings(spec)) <= 8
    for warning in warnings(spec):
        if warning.fix:
            check_fix(spec, warning)
