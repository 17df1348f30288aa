"""Checks the impact, which skips what cannot differ, against a comparison that resolves every value."""

import random

import pytest
from hypothesis import given

from queueconf.core.changes.diff import all_values, value_differences
from queueconf.core.changes.impact import ConcernKind, compute_impact
from queueconf.core.edits import SetNodes, SetValue, SetVersion, UnsetValue
from queueconf.core.results.provenance import to_json_value
from queueconf.core.results.traces import StepResult
from queueconf.core.spec.model import NodeGroup
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn import keys
from tests.core.changes.strategies import specs
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate import refreshes, rules
from tests.oracle.yarn.generate.draft import Draft

SEEDS = range(45)
TEXTS = ["1", "2w", "30", "0", "true", "false", "ada ops", " ", "[memory=2048,vcores=2]", "STOPPED"]


def pair(seed):
    """Either what an admin might write next, or a single edit."""
    rng = random.Random(seed)
    draft = Draft(rng, YARN.versions[seed % 3])
    rules.add(draft)
    case = Case(dict(draft.conf), dict(draft.site), draft.nodes, [], dict(draft.beside), draft.version)
    old = case.spec()
    if seed % 2:
        return old, case.spec(refreshes.edit(draft))
    at = keys.address_of(rng.choice([key for key in keys.native_values(old) if not key.endswith(".queues")]), old)
    edits = [
        *[SetValue(at=at, value=rng.choice(TEXTS)), UnsetValue(at=at)] * 4,
        SetVersion(version=rng.choice(YARN.versions)),
        SetNodes(nodes=(*old.nodes, NodeGroup(resources="memory-mb=4096,vcores=3"))),
    ]
    return old, rng.choice(edits).apply(old)


def exported(spec):
    return keys.native_values(YARN.resolve(spec).composition.plain)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_value_that_differs_is_missed_and_none_is_made_up(seed):
    old, new = pair(seed)
    impact, before, after = compute_impact(YARN, old, new), YARN.resolve(old), YARN.resolve(new)
    told = {(row.path, each.name): each.plain for row in impact.queues for each in row.effects}
    differing = list(value_differences(old, before, new, after))
    expected = {
        (each.queue, each.name): (to_json_value(each.before.value), to_json_value(each.after.value))
        for each in differing
        if each.before and each.after
    }
    # A stand-in for an unknown variable is told as unknown, or as it is written.
    doubted = {(row.path, each.name) for row in impact.queues for each in row.effects if each.doubt}
    for place in doubted & expected.keys():
        ends = zip(told[place], expected[place], strict=True)
        expected[place] = tuple(said if said == "unknown" or "${" in str(said) else value for said, value in ends)
    assert {place: told.get(place) for place in expected} == expected
    assert all(first != second for first, second in told.values())
    reshaped = {row.path for row in impact.queues if row.kind_before != row.kind_after}
    for each in differing:
        assert (
            (each.queue, each.name) in told
            or each.queue in reshaped
            or each.name in impact.old_only_properties + impact.new_only_properties
        )
    assert compute_impact(YARN, new, new).is_empty


def newcomer(tree, path):
    with YARN.editors.templates.trial(tree, path) as preview:
        if preview.result is StepResult.CREATED:
            return {name: to_json_value(each.value) for name, each in all_values(preview.tree.find(path)).items()}
    return None


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_that_a_future_queue_would_get_is_missed(seed):
    old, new = pair(seed)
    before, after = YARN.resolve(old), YARN.resolve(new)
    told = {row.path: {each.name for each in row.effects} for row in compute_impact(YARN, old, new).rows if row.creator}
    catalogue = YARN.editors.templates.catalogue(after)
    for path in (catalogue.parent(x).leaf for x, mode in catalogue.mode_by_path.items() if mode and before.find(x)):
        was, now = newcomer(before, path), newcomer(after, path)
        if was and now:
            assert {name for name in was.keys() & now.keys() if was[name] != now[name]} <= told.get(path, set())
        elif was or now:
            assert path in told


@pytest.mark.parametrize("seed", SEEDS)
def test_whoever_is_guaranteed_less_has_a_say(seed):
    old, new = pair(seed)
    asked = {each.before for each in compute_impact(YARN, old, new).concerns if each.kind is not ConcernKind.GAINS}
    before, after = YARN.resolve(old), YARN.resolve(new)
    for queue in (each for each in before.walk() if not each.dynamic):
        now = after.find(queue.path)
        for label in before.partitions:
            has = now.share(label).guaranteed["memory-mb"] if now else -100
            assert queue.path in asked or has >= queue.share(label).guaranteed["memory-mb"] * 0.9999 - 1


@pytest.mark.parametrize("seed", SEEDS)
def test_any_change_to_the_exported_keys_of_a_real_file_shows(seed):
    old, new = pair(seed)
    impact = compute_impact(YARN, old, new)
    names = {keys.queue_key(row.path, each.name) for row in impact.queues for each in row.effects if each.edited}
    names |= {key for each in impact.settings if each.edited for key in (each.name, keys.PREFIX + each.name)}
    differing = {key for key, _ in exported(old).items() ^ exported(new).items()}
    assert {key for key in differing if not key.endswith(".queues")} <= names
    assert not (differing and impact.is_empty)


@given(specs(), specs())
def test_any_change_to_the_exported_keys_shows_however_they_are_authored(old, new):
    new = old.model_copy(update={name: getattr(new, name) for name in ("presets", "queues", "layers")})
    assert compute_impact(YARN, old, new).is_empty == (exported(old) == exported(new))
