"""Whether a leaf runs anything, against a ResourceManager that allocates containers."""

import os
import random
from collections import Counter

import pytest

from queueconf.core.edits import apply_edits
from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.yarn.keys import MAIN_FILE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.queue_creation import temporary_queue
from queueconf.schedulers.yarn.warn.common.base import TreeFacts
from queueconf.schedulers.yarn.warn.common.template_parents import NEW_LEAF
from queueconf.schedulers.yarn.warn.failing_first_jobs import labels_to_try, try_first_jobs
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate.demands import SITE
from tests.oracle.yarn.generate.draft import Draft
from tests.oracle.yarn.generate.words import V2, labelled
from tests.oracle.yarn.resourcemanager import PROGRAMS, ResourceManager
from tests.schedulers.yarn.warn.examples import ACLS_ON, ADMINISTER, EXAMPLES, SUBMIT
from tests.schedulers.yarn.warn.support import case_of, warnings

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
COUNTS = {"3.3": 300, "3.4": 300, "3.5": 300} if FULL else {"3.4": 20}
SMALLEST = {"memory-mb": 1, "vcores": 1}

pytestmark = pytest.mark.needs(*PROGRAMS)


@pytest.fixture(scope="module")
def filler():
    """One JVM at a time."""
    running = {}

    def of(version):
        if version not in running:
            for each in running.values():
                each.close()
            running.clear()
            running[version] = ResourceManager(version, main="Filler")
        return running[version]

    yield of
    for each in running.values():
        each.close()


def first_job(filler, case, queue, label="", **more):
    step = {"queue": queue, "label": label, "users": ["zed"], "master": SMALLEST, "container": SMALLEST, "count": 0}
    nodes = [{"label": label, "resources": total} for label, total in case.nodes.items()]
    return filler(case.version).ask(case.files(), nodes, [step | more])[0]


def obstruct(draft, path):
    """Adds values that may stop every job, on the leaf, on its template, above it or scheduler-wide."""
    own = {"leaf": path, "v1": f"{path}.leaf-queue-template"}.get(draft.kinds[path], f"{path}.{V2}leaf-template")
    above, label = path.rpartition(".")[0] or path, draft.pick("", *draft.labels)
    choices = {
        f"{draft.pick(own, above)}.{labelled(label, 'maximum-capacity')}": (0.4, "0", "0", "0.01", "1"),
        f"{own}.{labelled(label, 'capacity')}": (0.1, "0", "0w", "0.001w"),
        f"{own}.default-node-label-expression": (0.3, *draft.labels, " "),
        f"{own}.maximum-applications": (0.1, "0", "1", "3"),
        f"{own}.user-limit-factor": (0.1, "0", "0.0001", "-1"),
        f"{own}.minimum-user-limit-percent": (0.1, "0", "10"),
        f"{own}.maximum-am-resource-percent": (0.1, "0"),
        f"{draft.pick(own, above)}.max-parallel-apps": (0.08, "0", "-1", "1"),
        f"{draft.pick(own, above)}.maximum-allocation-{draft.pick('mb', 'vcores')}": (0.05, "0", "1"),
        "user.max-parallel-apps": (0.03, "0"),
        "maximum-applications": (0.05, "0", "3"),
    }
    for key, (probability, *values) in choices.items():
        if draft.chance(probability):
            draft.conf[key] = draft.pick(*values)
    if draft.labels and draft.chance(0.3):
        draft.conf.pop(draft.pick(*(key for key in draft.conf if key.endswith(".capacity")), ""), None)


def question(seed, version):
    """A file that is known to load, a leaf of it that is not stopped, and the labels to try there."""
    rng = random.Random(f"dead ends/{version}/{seed}")
    while True:
        draft = Draft(rng, version)
        path = draft.pick(*draft.paths("leaf", "v1", "v2") or ["root"])
        obstruct(draft, path)
        is_new = draft.kinds[path] != "leaf"
        if is_new:
            draft.conf["queue-mappings"] = f"u:%user:{path}.fresh"
        case = Case(draft.conf, draft.site | SITE, draft.nodes, beside=draft.beside, version=version)
        spec = case.spec()
        # Where a variable of the environment decides, nothing is claimed either way.
        if not scheduler_for(spec).resolve(spec).verdict().accepts:
            continue
        tree = YarnTree(spec)
        if is_new:
            with temporary_queue(tree, f"{path}.{NEW_LEAF}") as (leaf, _):
                labels = labels_in(leaf, case)
        else:
            labels = labels_in(leaf := tree.find(path), case)
        if labels:
            return case, leaf.path, labels


def labels_in(leaf, case):
    if leaf is None or not leaf.is_leaf or leaf.stopped:
        return []
    # Where no node has a label, its nodes may only have been left out of the description.
    return [label for label in labels_to_try(leaf) if case.nodes.get(label)]


@pytest.mark.parametrize("version", COUNTS)
def test_a_leaf_is_warned_of_just_when_it_runs_nothing(filler, version):
    disagreements, fates = {}, Counter()
    for seed in range(COUNTS[version]):
        case, path, labels = question(seed, version)
        ends = {
            end.label: end.warning for end in try_first_jobs(TreeFacts(YarnTree(case.spec())))[1] if end.leaf == path
        }
        # What stops a job with no label is said once, though it may stop those with a label too.
        for label in [each for each in labels if each in ends or "" not in ends]:
            real = first_job(filler, case, path, label, create=path.endswith(NEW_LEAF))
            fates[real["next"] or "running"] += 1
            if (label in ends) == bool(real["running"]):
                disagreements[seed, path, label] = real, ends.get(label)
        codes = {each.code for each in warnings(case.spec())}
        for warning in ends.values():
            assert ("zero-allocation" if "maximum-allocation" in warning.key else warning.code) in codes, seed
    print(f"{version}: {COUNTS[version]} files; the first jobs were {dict(fates)}")
    assert disagreements == {}
    assert set(fates) >= ({"running", "rejected", "short", "held"} if FULL else {"running", "rejected"})


@pytest.mark.parametrize(
    ("name", "label", "is_new"),
    [
        ("under an empty parent", "", True),
        ("only on its label", "", False),
        ("root has none", "gpu", False),
    ],
)
def test_a_job_runs_only_after_the_fix(filler, name, label, is_new):
    [example] = [each for each in EXAMPLES if each.name == name]
    conf = example.conf | ({"queue-mappings": "u:%user:root.batch.%user"} if is_new else {})
    case = case_of(conf, SITE, **{key: value for key, value in example.options.items() if value})
    spec = case.spec()
    [warning] = warnings(spec, example.code)
    assert not first_job(filler, case, "root.batch", label, create=is_new)["running"]
    case.conf = scheduler_for(spec).write(apply_edits(spec, warning.fix.edits))[MAIN_FILE]
    assert first_job(filler, case, "root.batch", label, create=is_new)["running"]


@pytest.mark.parametrize("admins", [{}, {"yarn.admin.acl": "yarn"}])
def test_a_stranger_kills_a_job_just_when_the_admin_acl_is_warned_of(filler, admins):
    case = case_of({f"root.{SUBMIT}": "zed", f"root.{ADMINISTER}": " "}, SITE | ACLS_ON | admins, version="3.3")
    real = first_job(filler, case, "root.batch", killer="stranger")
    assert real["killed"] == bool(warnings(case.spec(), "admin-acl-open")) == (not admins)


def test_an_admin_cannot_submit_where_no_acl_admits_anyone(filler):
    case = case_of({f"root.{SUBMIT}": " ", f"root.{ADMINISTER}": " "}, SITE | ACLS_ON, version="3.3")
    assert warnings(case.spec(), "runs-nothing")
    assert first_job(filler, case, "root.batch")["next"] == "rejected"
