"""Real Salt applies a bundle's state. A script stands in for the scheduler's command, and logs its calls."""

import io
import os
import zipfile

import pytest

from queueconf.core import bundle
from queueconf.core.spec.model import SaltState, Site
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.schedulers.yarn.resolve.resourcemanagers import HA_ENABLED, STORE
from tests.integrations.salt.samples import REMOVAL, TRICKY, YARN, enclosures, with_state
from tests.oracle.salt.minion import batch, salt_call, write_tree
from tests.oracle.yarn.case import MAIN, xml

at_full_size = pytest.mark.skipif(os.environ.get("QUEUECONF_ORACLES") != "full", reason="runs under make oracles")
FOLDER = "etc {{ 1 }} 'a\" $(b) #é"
# Grid Engine's script reads the answer.
STAND_IN = """#!/bin/sh
test "$2" = -getAllServiceState && exec cat {0}/states
echo "$(basename "$0") $*" >> {0}/log
test ! -e {0}/refuse && echo 'added "it" to the list'
"""


@pytest.fixture
def host(tmp_path):
    write_tree(
        tmp_path, {"log": "", **{f"bin/{name}": STAND_IN.format(tmp_path) for name in ("yarn", "curl", "qconf")}}
    )
    for program in (tmp_path / "bin").iterdir():
        program.chmod(0o755)
    return tmp_path


def unpack(host, scheduler, spec, enclosed=None):
    archive = zipfile.ZipFile(io.BytesIO(bundle.build(scheduler, spec, bundle.ApprovalRecord(), enclosed)))
    archive.extractall(host)
    return {name: archive.read(name) for name in scheduler.write(spec)}


def applied(host, *steps):
    """A step is a state to apply, or a call. A state gives: all went well, something changed, the calls so far."""
    calls = []
    for step in steps:
        is_state = isinstance(step, str)
        calls += [["state.apply", [step], {}], ["file.read", [str(host / "log")], {}]] if is_state else [step]
    answers, outcomes = iter(batch(host, "calls", calls)), []
    for step, answer in zip(steps, answers, strict=False):
        if isinstance(step, str):
            assert isinstance(answer, dict), answer
            results = list(answer.values())
            lines = len(next(answers).splitlines())
            outcomes.append((all(x["result"] for x in results), any(x["changes"] for x in results), lines))
    return outcomes


def test_a_file_arrives_byte_for_byte(host):
    files = unpack(host, YARN, with_state(TRICKY, folder=str(host / FOLDER)))
    status, answer = salt_call(host, "state.apply", "queueconf")
    assert status == 0, answer
    assert {each.name: each.read_bytes() for each in (host / FOLDER).iterdir()} == files
    assert all(each in files["capacity-scheduler.xml"] for each in (b"{{ 1 }}", b"{% if", b"\r\n", "é".encode()))
    assert (host / "log").read_text() == "yarn rmadmin -refreshQueues\n"


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if not each.name.endswith("-pending")}


def copying(path, to):
    return ["file.copy", [str(path), str(to)], {"recurse": True}]


def test_a_refusal_puts_the_old_files_back_and_is_tried_again(host):
    folder = host / FOLDER
    files = unpack(host, YARN, with_state(TRICKY, folder=str(folder)))
    write_tree(host, {f"{FOLDER}/{MAIN}": b"old", "refuse": ""})
    (folder / MAIN).chmod(0o640)
    giving_in = ["file.remove", [str(host / "refuse")], {}]
    outcomes = applied(host, "queueconf", copying(folder, host / "refused"), giving_in, "queueconf", "queueconf")
    assert outcomes == [(False, True, 1), (True, True, 2), (True, False, 2)]
    assert (contents(host / "refused"), contents(folder)) == ({MAIN: b"old"}, files)
    assert (folder / MAIN).stat().st_mode & 0o777 == 0o640


def test_what_the_spec_does_not_tell_is_read_on_the_minion(host):
    """With a store, on a standby, and on the active one, where the store's key is only a comment."""
    sites = {
        "store": xml({STORE: "zk"}),
        "standby": xml({HA_ENABLED: "true"}),
        "active": xml({HA_ENABLED: "true"}).replace(
            b"</conf", b"<!-- <name>%s</name><value>zk</value> --></conf" % STORE.encode()
        ),
    }
    for name, site in sites.items():
        files = unpack(host, YARN, with_state(TRICKY, name=name, folder=str(host / name)))
        write_tree(host / name, {"yarn-site.xml": site, MAIN: b"old"})
    write_tree(host, {"states": "here:8033 standby\nthere:8033 active\n", "later": "here:8033 active\n"})
    write_tree(
        host / "bin",
        {"getent": '#!/bin/sh\necho "address-of-$2 STREAM"', "hostname": "#!/bin/sh\necho address-of-here"},
    )
    for name in "getent", "hostname":
        (host / "bin" / name).chmod(0o755)
    failover, snapshot = copying(host / "later", host / "states"), copying(host / "standby", host / "turned away")
    outcomes = applied(host, "store", "standby", snapshot, "standby.standby", "standby", failover, "active")
    assert [(went_well, calls) for went_well, _, calls in outcomes] == [(0, 0), (0, 0), (1, 0), (1, 0), (1, 1)]
    found = [(host / name / MAIN).read_bytes() for name in ("store", "turned away", "standby", "active")]
    assert found == [b"old", b"old", files[MAIN], files[MAIN]]


@at_full_size
def test_a_refused_first_delivery_leaves_no_file(host):
    unpack(host, YARN, with_state(TRICKY, folder=str(host / "conf")))
    (host / "refuse").touch()
    assert (applied(host, "queueconf"), contents(host / "conf")) == ([(False, True, 1)], {})


@at_full_size
def test_a_cluster_with_a_store_gets_only_the_files_and_only_when_asked(host):
    spec = with_state(TRICKY, folder=str(host / "conf")).model_copy(update={"site": Site(set={STORE: "zk"})})
    files = unpack(host, YARN, spec)
    outcomes = applied(host, "queueconf", "queueconf.finish", "queueconf")
    assert (outcomes, contents(host / "conf")) == ([(False, False, 0), (True, True, 0), (True, False, 0)], files)


@at_full_size
def test_files_in_place_need_no_refresh_and_an_edit_by_hand_is_undone(host):
    files = unpack(host, YARN, with_state(TRICKY, folder=str(host / "conf")))
    write_tree(host / "conf", files)
    file = host / "conf/capacity-scheduler.xml"
    edit, trial = ["file.append", [str(file), "edited by hand"], {}], ["state.apply", ["queueconf"], {"test": True}]
    assert applied(host, "queueconf", edit, trial, "queueconf") == [(True, False, 0), (True, True, 1)]
    assert file.read_bytes() == files[file.name]


@at_full_size
def test_a_rollout_of_several_steps_is_not_passed_off_as_one_refresh(host):
    spec = with_state(REMOVAL, folder=str(host / FOLDER))
    files = unpack(host, YARN, spec, enclosures(TRICKY, spec))
    outcomes = applied(host, "queueconf", "queueconf.finish", "queueconf")
    assert outcomes == [(False, False, 0), (True, True, 1), (True, False, 1)]
    assert {each.name: each.read_bytes() for each in (host / FOLDER).iterdir()} == files


@at_full_size
def test_every_schedulers_example_is_delivered(host):
    files = {}
    for name, scheduler in SCHEDULERS.items():
        state = SaltState(name=name, folder=str(host / "conf" / name))
        found = unpack(host, scheduler, scheduler.example().model_copy(update={"salt": state}))
        files |= {host / "conf" / name / file: data for file, data in found.items()}
    every = ",".join(SCHEDULERS)
    first, second = applied(host, every, every)
    assert (first[:2], second) == ((True, True), (True, False, first[2]))
    assert {path: path.read_bytes() for path in (host / "conf").rglob("*") if path.is_file()} == files
    assert len({line.split()[0] for line in (host / "log").read_text().splitlines()}) == len(SCHEDULERS)
