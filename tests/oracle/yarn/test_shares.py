"""Rebalanced and converted exports load in the real ResourceManager, and get what the preview showed."""

import os
import random
from collections import Counter
from decimal import Decimal
from itertools import pairwise

import pytest

from queueconf.core.edits import SetValue, apply_edits
from queueconf.core.resources.amounts import Resources
from queueconf.core.spec.model import LiveQueue
from queueconf.schedulers.registry import scheduler_for
from tests.oracle.yarn.case import MAIN, Case

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
SEEDS = {"3.4": 80, "3.3": 40, "3.5": 40} if FULL else {"3.4": 6, "3.3": 4, "3.5": 3}
DOMINANT = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
NODES = {"": {"memory-mb": 7_340_032, "vcores": 1792}, "gpu": {"memory-mb": 1_572_864, "vcores": 288}}
LIMITS = ("guaranteed-resources", "maximum-resources", "am-resource-limit", "maximum-applications", "-per-user")


def key(path, label, name):
    return f"{path}.accessible-node-labels.{label}.{name}" if label else f"{path}.{name}"


def written(amounts):
    return f"[memory={amounts['memory-mb']},vcores={amounts['vcores']}]"


def generated(seed, version):
    """A tree that loads: up to three levels, on one or two partitions, perhaps with a v1 parent and a leaf of it."""
    rng = random.Random(f"{version}/{seed}")
    relative = ["percent"] if version == "3.3" else ["percent", "weight"]
    legacy, absolute = version == "3.3" or rng.random() < 0.65, rng.random() < 0.35
    labels = ["", "gpu"][: rng.randint(1, 2)]
    conf = {"legacy-queue-mode.enabled": "false"} if not legacy else {}
    conf |= {"resource-calculator": DOMINANT} if rng.random() < 0.5 else {}
    conf |= {key("root", "gpu", "capacity"): "100"} if "gpu" in labels else {}
    jobs = []

    def grow(parent, room):
        paths = [f"{parent}.q{len(conf)}x{number}" for number in range(rng.randint(2, 4))]
        conf[f"{parent}.queues"] = ",".join(path.rpartition(".")[2] for path in paths)
        style = "absolute" if absolute and legacy else rng.choice(relative + ["absolute"] * (not legacy))
        parts = {
            label: [b - a for a, b in pairwise([0, *sorted(rng.sample(range(10, 100, 10), len(paths) - 1)), 100])]
            for label in labels
        }
        for index, path in enumerate(paths):
            own, most, spare = {}, rng.choice([None, None, 93, 97.5]), rng.choice([1, 1, 0.9])
            for label in labels:
                part = parts[label][index]
                own[label] = {name: int(amount * part * spare / 100) for name, amount in room[label].items()}
                texts = {"percent": part, "weight": f"{rng.randint(3, 9)}w", "absolute": written(own[label])}
                conf[key(path, label, "capacity")] = texts[style]
                if most:
                    conf[key(path, label, "maximum-capacity")] = written(room[label]) if style == "absolute" else most
            if path.count(".") < 3 and rng.random() < 0.35:
                grow(path, own)
            elif style != "absolute" and version != "3.3" and not jobs and rng.random() < 0.15:
                conf[f"{path}.auto-create-child-queue.enabled"] = "true"
                conf[f"{path}.leaf-queue-template.capacity"] = "25"
                conf[f"{path}.leaf-queue-template.maximum-capacity"] = "80"
                conf["queue-mappings"] = f"u:%user:{path}.%user"
                jobs.append({"user": "u1", "groups": ["staff"], "queue": ""})

    grow("root", NODES)
    return Case(conf, nodes={label: NODES[label] for label in labels}, steps=jobs, version=version)


def loaded(resource_manager, case, spec):
    exported = Case(scheduler_for(spec).write(spec)[MAIN], nodes=case.nodes, steps=case.steps, version=case.version)
    last = exported.ask(resource_manager(case.version))[-1]
    assert not {"refusal", "crash", "rejection"} & last.keys(), (last.get("refusal"), case.conf)
    return last["queues"]


def assert_as_shown(tree, real):
    assert tree.errors() == []
    assert {queue.path for queue in tree.walk()} == real.keys()
    for queue in tree.walk():
        for label in queue.labels:
            share, theirs = queue.share(label), real[queue.path]
            assert dict(share.guaranteed) == theirs[key("", label, "guaranteed-resources")[1:]], queue.path
            assert dict(share.maximum) == theirs[key("", label, "maximum-resources")[1:]], queue.path


def filled(spec, path, label="", *, locked=(), equally=True):
    scheduler = scheduler_for(spec)
    editor, parent = scheduler.editors.shares, scheduler.resolve(spec).find(path)
    texts = editor.fill(parent, label, locked, equally=equally)
    slots = {each.path: each.capacity for each in editor.siblings(parent, label)}
    return apply_edits(spec, [SetValue(at=slots[each].address, value=text) for each, text in texts.items()])


def shown(value):
    return str(Resources(value) if isinstance(value, dict) else value)


@pytest.mark.parametrize("version", SEEDS)
def test_a_conversion_loads_and_drifts_as_previewed(resource_manager, version):
    converted = Counter()
    for seed in range(SEEDS[version]):
        case = generated(seed, version)
        before = loaded(resource_manager, case, case.spec())
        live = tuple(LiveQueue(path=path, dynamic=True, applications=1) for path in before if before[path]["dynamic"])
        spec = case.spec().model_copy(update={"live": live})
        scheduler = scheduler_for(spec)
        editor, top = scheduler.editors.shares, scheduler.resolve(spec).root
        for style in editor.styles:
            conversion = editor.convert(top, style)
            assert bool(conversion.obstacles) == ((version, style) == ("3.3", "weight")), conversion.obstacles
            if not conversion.rewrites:
                continue
            converted[style] += 1
            new = apply_edits(spec, conversion.edits)
            tree, after = scheduler.resolve(new), loaded(resource_manager, case, new)
            assert_as_shown(tree, after)
            assert editor.convert(tree.root, style).rewrites == []
            assert {each[:4] for each in editor.side_effects(top, tree.root)} == {
                (path, name, shown(value), shown(after[path][name]))
                for path, values in before.items()
                for name, value in values.items()
                if name.endswith(LIMITS) and value != after[path][name]
            }
            # Only where part of a parent is handed out anew may a guarantee move by more than rounding.
            if not any("not handed out" in note for note in conversion.notes):
                for path in before:
                    had, has = (each[path]["guaranteed-resources"]["memory-mb"] for each in (before, after))
                    assert abs(has - had) <= 16, (seed, style, path)
    assert len(converted) >= (2 if version == "3.3" else 3)


@pytest.mark.parametrize("version", SEEDS)
def test_rebalanced_children_load_and_get_what_was_previewed(resource_manager, version):
    for seed in range(SEEDS[version]):
        rng, case = random.Random(seed), generated(seed, version)
        case.steps = []
        spec = case.spec()
        scheduler = scheduler_for(spec)
        # Larger amounts for the lowest parents' children cannot strand any grandchild.
        parent = rng.choice(
            [q for q in scheduler.resolve(spec).walk() if q.children and not any(c.children for c in q.children)]
        )
        label, first, last = rng.choice(list(case.nodes)), parent.children[0], parent.children[-1]
        equally = first.configured_share(label).weight is not None or rng.random() < 0.5
        if not equally and not first.configured_share(label).amounts:
            spec = SetValue(at=first.address(key("", label, "capacity")[1:]), value="3.7").apply(spec)
        locked = [first.path] if last is not parent.children[1] and rng.random() < 0.5 else []
        new = filled(spec, parent.path, label, locked=locked, equally=equally)
        tree = scheduler.resolve(new)
        if errors := scheduler.editors.shares.errors(tree.find(parent.path), [each.path for each in parent.children]):
            assert {each.code for each in errors} == {"guarantee-above-maximum"}
            exported = Case(scheduler.write(new)[MAIN], nodes=case.nodes, version=version)
            assert "refusal" in exported.ask(resource_manager(version))[0]
            continue
        assert_as_shown(tree, loaded(resource_manager, case, new))
        balance = scheduler.editors.shares.balance(tree.find(parent.path), label)
        assert (balance.remainder, balance.excess) == ("", "")


@pytest.mark.parametrize(
    ("version", "count"),
    [
        (version, count)
        for version in SEEDS
        for count in (3, 7, 600, 2000)
        if FULL or count < 600 or (version, count) == ("3.4", 600)
    ],
)
def test_equal_shares_add_up_exactly_and_load(resource_manager, version, count):
    case = Case({"root.queues": ",".join(f"q{number}" for number in range(count))}, version=version)
    spec = filled(case.spec(), "root")
    shares = [Decimal(spec.queues[f"root.q{number}"].set["capacity"]) for number in range(count)]
    assert sum(shares) == 100
    assert max(shares) - min(shares) <= max(shares) / 1000
    assert_as_shown(scheduler_for(spec).resolve(spec), loaded(resource_manager, case, spec))


def test_a_zero_weight_and_an_unused_label_still_load_as_percentages(resource_manager):
    conf = {"root.queues": "a,b", "root.a.capacity": "0w", "root.b.capacity": "1w", "root.a.queues": "x,y"}
    conf |= {"root.a.x.capacity": "1w", "root.a.y.capacity": "2w", "root.b.queues": "z", "root.b.z.capacity": "1w"}
    case = Case(conf | {key("root.b", "gpu", "capacity"): "1w"}, nodes=NODES)
    spec = case.spec()
    scheduler = scheduler_for(spec)
    before = loaded(resource_manager, case, spec)
    new = apply_edits(spec, scheduler.editors.shares.convert(scheduler.resolve(spec).root, "percent").edits)
    after = loaded(resource_manager, case, new)
    assert [path for path in after if after[path].get("allow-zero-capacity-sum")] == ["root.a", "root.b"]
    assert all(after[path]["guaranteed-resources"] == before[path]["guaranteed-resources"] for path in before)


@pytest.mark.parametrize(
    ("version", "style", "capacity", "maximum"),
    [("3.3", "percent", "[memory=1000,vcores=1]", "[memory=1000,vcores=1]"), ("3.4", "absolute", "50", "20")],
)
def test_a_maximum_that_would_be_refused_is_raised(resource_manager, version, style, capacity, maximum):
    conf = {"root.queues": "a,b", "root.a.capacity": capacity, "root.b.capacity": capacity}
    case = Case(conf | {"root.a.maximum-capacity": maximum}, version=version)
    scheduler = scheduler_for(spec := case.spec())
    conversion = scheduler.editors.shares.convert(scheduler.resolve(spec).root, style)
    new = apply_edits(spec, conversion.edits)
    assert any("maximum of root.a is raised" in note for note in conversion.notes)
    assert_as_shown(scheduler.resolve(new), loaded(resource_manager, case, new))
