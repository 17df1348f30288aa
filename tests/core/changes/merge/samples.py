"""A small spec, and random edits of it."""

from contextlib import suppress
from itertools import chain

from queueconf.core import edits
from queueconf.core.changes.merge import merge
from queueconf.core.edits import apply_edits, prepare_all
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, Expectation, NativeFile, NodeGroup, Scenario, Section, Site, Spec, Waiver
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN

BASE = Spec.from_input(
    {
        "format": 1,
        "scheduler": "yarn",
        "version": "3.4",
        "layers": [{"name": "site", "values": {"limits": {"a": "1"}}}, {"name": "team", "values": {"b": "2"}}],
        "presets": {"fair": {"ordering-policy": "fair"}, "spare": {"priority": "1"}},
        "settings": {"mapping-rule-json-file": "/etc/rules.json"},
        "queues": {
            "root": {},
            "root.a": {"set": {"capacity": "1w"}},
            "root.a.x": {"set": {"capacity": "2w"}, "presets": ["fair"]},
            "root.a.y": {"set": {"capacity": "3w"}},
            "root.b": {"set": {"capacity": "4w"}},
            "root.c": {"set": {"capacity": "5w"}},
        },
    }
)
# Several queues at the top, and dots that mean nothing.
SLASHED_BASE = BASE.model_copy(
    update={
        "separator": "/",
        "queues": {path[5:].replace(".", "/").replace("c", "a.x"): x for path, x in BASE.queues.items() if path[5:]},
    }
)
NAMES = ["a", "b", "x"]
KEYS = ["capacity", "priority", "a.capacity", "x.a.state"]


def put(queue, name, value):
    return edits.SetValue(at=Address(section=Section.QUEUE, queue=queue, name=name), value=value)


def move(queue, to):
    return edits.MoveQueue(queue=queue, to=to)


def scenario(name, placed=""):
    expect = Expectation(placed=placed)
    return edits.SetScenario(scenario=Scenario(name=name, submit=Submission(user="user1"), expect=expect))


def merged(steps, published, choices=None, base=BASE):
    result = merge(YARN, base, steps, apply_edits(base, published), published, choices or {})
    assert result.spec.digest() == apply_edits(base, [*published, *chain(*result.steps)]).digest()
    return result


def settled(steps, published, choose, base=BASE):
    """With a choice for every conflict, those that the choices bring up too."""
    choices = {}
    while True:
        result = merged(steps, published, choices, base)
        if all(each.id in choices for each in result.conflicts):
            return result
        choices = {each.id: choose() for each in result.conflicts} | choices


def random_edit(random, spec):
    pick = random.choice
    paths = spec.paths
    path, name, text = pick(list(spec.queues) or NAMES), pick(NAMES), str(random.randrange(10**6))
    parents = list(spec.queues) + [""] * (not paths.has_flat_keys)
    target = paths.join(pick(parents), name)
    preset, layer = pick([*spec.presets] or NAMES), pick([each.name for each in spec.layers] or NAMES)
    variable = tuple(random.choices(["limits", "a", "b"], k=pick([1, 2])))
    waiver = Waiver(code="zero-capacity", queue=path, reason=text)
    shaping = [
        edits.AddQueue(queue=target),
        move(path, target),
        move(path, paths.join(paths.parent(path), name)),
        edits.CopyQueue(queue=path, to=target),
        edits.RemoveQueue(queue=path),
        edits.PlaceQueue(queue=path, position=pick([0, 1, 2])),
        edits.SetChildren(
            queue=path if paths.has_flat_keys else pick(parents), children=tuple(random.sample(NAMES, pick([1, 2, 3])))
        ),
    ]
    keys = [put(path, pick(KEYS), text), edits.UnsetValue(at=put(path, pick(KEYS), "").at)]
    others = [
        edits.AddPreset(preset=name),
        edits.RemovePreset(preset=preset),
        edits.RenamePreset(preset=preset, to=name),
        edits.SetPresetValue(preset=preset, name=pick(KEYS[:2]), value=pick([text, None])),
        edits.UsePresets(queue=path, presets=tuple(random.sample(list(spec.presets), len(spec.presets) // 2))),
        edits.AddLayer(layer=name),
        edits.RemoveLayer(layer=layer),
        edits.RenameLayer(layer=layer, to=name),
        edits.PlaceLayer(layer=layer, position=pick([0, 1])),
        edits.SetVariable(layer=layer, path=variable, value=pick([text, [text], {}, None, {"a": text}])),
        edits.UnsetVariable(layer=layer, path=variable),
        edits.SetVersion(version=pick(YARN.versions)),
        edits.SetNodes(nodes=(NodeGroup(count=int(text), resources="memory-mb=1024,vcores=1"),)),
        edits.SetSite(site=pick([None, Site(set={"yarn.acl.enable": text})])),
        edits.SetValue(at=Address(section=Section.SETTINGS, name=pick(KEYS[:2])), value=text),
        scenario(name, path),
        edits.RemoveScenario(name=name),
        edits.SetFile(file=NativeFile(name="rules.json", text=text)),
        edits.RemoveFile(name="rules.json"),
        edits.Waive(waiver=waiver),
        edits.Unwaive(waiver=waiver),
    ]
    return pick(pick([shaping, shaping, keys, others]))


def random_edits(random, spec, most=8):
    found, prepare = [], YARN.prepare if spec.paths.has_flat_keys else lambda _, edit: edit
    for _ in range(random.randint(1, most)):
        with suppress(InputError):
            spec, prepared = prepare_all(prepare, spec, [random_edit(random, spec)])
            found += prepared
    return found
