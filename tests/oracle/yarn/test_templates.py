"""The templates page's previews and reach, against the queues that the ResourceManager creates."""

import pytest

from queueconf.core.results.traces import StepResult
from queueconf.schedulers.registry import scheduler_for
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.compare import differences, our_queues, our_stages

V2 = "auto-queue-creation-v2."
TREE = {
    "root.queues": "users,org,old,default",
    "root.default.capacity": "1w",
    "root.users.capacity": "4w",
    f"root.users.{V2}enabled": "true",
    f"root.users.{V2}maximum-queue-depth": "3",
    "root.org.capacity": "3w",
    "root.org.queues": "deep,flat",
    "root.org.deep.capacity": "1w",
    f"root.org.deep.{V2}enabled": "true",
    "root.org.flat.capacity": "1w",
    f"root.org.flat.{V2}enabled": "true",
    f"root.org.flat.{V2}maximum-queue-depth": "1",
    "root.old.capacity": "2w",
    "root.old.auto-create-child-queue.enabled": "true",
    "root.old.leaf-queue-template.capacity": "25",
    "queue-mappings": "u:mapped:root.old.<leaf>",
}
TEMPLATES = {
    "root.old.leaf-queue-template.user-limit-factor": "3",
    f"root.users.{V2}template.capacity": "5w",
    f"root.users.{V2}template.maximum-applications": "11",
    f"root.*.{V2}leaf-template.maximum-applications": "22",
    f"root.*.{V2}parent-template.maximum-capacity": "75",
    f"root.*.*.{V2}template.maximum-capacity": "40",
    f"root.users.*.{V2}leaf-template.ordering-policy": "fair",
    f"root.users.*.{V2}leaf-template.acl_submit_applications": " ops",
    f"root.users.team.{V2}leaf-template.ordering-policy": "fifo",
}
V1_ONLY = {key: text for key, text in (TREE | TEMPLATES).items() if key.startswith("root.old")} | {
    "root.queues": "old,default",
    "root.old.capacity": "60",
    "root.default.capacity": "40",
    "queue-mappings": "u:mapped:root.old.<leaf>",
}


def job_for(leaf):
    return {"user": "mapped"} if leaf.startswith("root.old.") else {"user": "user1", "queue": leaf}


def editor_of(spec):
    return scheduler_for(spec).editors.templates


@pytest.mark.parametrize(
    ("conf", "version", "leaf"),
    [
        (TREE | TEMPLATES, "3.4", "root.old.<leaf>"),
        (TREE | TEMPLATES, "3.4", "root.users.<leaf>"),
        (TREE | TEMPLATES, "3.4", "root.users.<parent>.<leaf>"),
        (TREE | TEMPLATES, "3.4", "root.users.team.<leaf>"),
        (TREE | TEMPLATES, "3.4", "root.users.<parent>.<parent>.<leaf>"),
        (V1_ONLY, "3.3", "root.old.<leaf>"),
    ],
)
def test_a_preview_equals_what_is_created(resource_manager, conf, version, leaf):
    case = Case(conf, steps=[job_for(leaf)], version=version)
    real, spec = case.ask(resource_manager(version)), case.spec()
    preview = editor_of(spec).preview(spec, leaf)
    assert real[1]["placed"] == leaf
    assert preview.result is StepResult.CREATED
    assert differences(case, real, [next(our_stages(case)), {"placed": leaf, "queues": our_queues(preview.tree)}]) == []


@pytest.mark.parametrize(
    ("conf", "verdict", "end"),
    [
        ({f"root.users.{V2}max-queues": "0"}, StepResult.REJECTED, "rejection"),
        ({f"root.*.{V2}parent-template.{V2}max-queues": "0"}, StepResult.REJECTED, "rejection"),
        ({f"root.*.*.{V2}leaf-template.maximum-applications": "many"}, StepResult.FATAL, "crash"),
    ],
)
def test_a_preview_fails_as_creation_does(resource_manager, conf, verdict, end):
    case = Case(TREE | conf, steps=[job_for(leaf := "root.users.<parent>.<leaf>")])
    assert case.ask(resource_manager())[1][end]
    assert editor_of(case.spec()).preview(case.spec(), leaf).result is verdict


# A leaf at every depth, one deeper than each parent allows.
EVERY_LEAF = [
    f"{start}{'.<parent>' * between}.<leaf>"
    for start, depth in {"root.users": 3, "root.org.deep": 2, "root.org.flat": 1, "root.old": 0, "root.org": 0}.items()
    for between in range(depth + 1)
]


@pytest.mark.parametrize(
    ("path", "template", "conf", "count"),
    [
        ("root.old", "leaf-queue-template", {}, 1),
        ("root.*", "leaf-queue-template", {}, 0),
        ("root.org", V2 + "template", {}, 0),
        ("root.*", V2 + "template", {}, 1),
        ("root.*.*", V2 + "leaf-template", {}, 2),
        ("root.org.*", V2 + "leaf-template", {}, 2),
        ("root.org.*", V2 + "parent-template", {}, 1),
        ("root.*.deep", V2 + "template", {}, 0),
        ("root.users.<parent>", V2 + "template", {}, 1),
        ("root.users.*.*", V2 + "leaf-template", {}, 1),
        ("root.org.deep.*.*", V2 + "leaf-template", {}, 0),
        # Parents exist at this depth, but three wildcards are too many for them.
        ("root.*.*.*", V2 + "leaf-template", {}, 0),
        ("root.*.*.*", V2 + "leaf-template", {V2 + "maximum-queue-depth": "3"}, 2),
    ],
)
def test_a_template_reaches_the_parents_whose_children_take_it(resource_manager, path, template, conf, count):
    case = Case(TREE | conf | {f"{path}.{template}.priority": "7"}, steps=[job_for(leaf) for leaf in EVERY_LEAF])
    queues = case.ask(resource_manager())[-1]["queues"]
    real = {each.rpartition(".")[0] for each, values in queues.items() if values["priority"] == 7}
    catalogue = editor_of(spec := case.spec()).catalogue(scheduler_for(spec).resolve(spec))
    ours = catalogue.template(template.removeprefix(V2), path)
    assert len(real) == count
    assert sorted(ours.reaches) == sorted(real)
    assert bool(ours.why_unused) == (not real)
    parents = {each.rpartition(".")[0] for each, values in queues.items() if values["dynamic"]}
    assert {each for each in parents if ours in catalogue.parent(each).templates} == real
