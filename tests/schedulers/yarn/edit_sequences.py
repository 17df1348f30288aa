"""Seeded sequences of specs, each made from the last by an edit or two, as in the life of a draft."""

import copy
import random
from contextlib import suppress

from queueconf.core import edits
from queueconf.core.changes.diff import edits_between
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, Expectation, Layer, LiveQueue, Scenario, Section
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate import faults, jobs, pairs, properties, refreshes, rules
from tests.oracle.yarn.generate.draft import Draft
from tests.oracle.yarn.generate.words import V2

# Keys that give warnings, or that a neighbour's warnings look at.
ODD_KEYS = {
    "acl_submit_applications": ("*", " ", "u1", "u1, u2"),
    "acl_administer_queue": ("*", " ", " ops"),
    "user-limit-factor": ("0.01", "1", "-1", "{{ factor }}"),
    "maximum-am-resource-percent": ("0", "0.0001", "50"),
    "maximum-capacity": ("0.5", "1", "100"),
    "maximum-allocation-mb": ("4", "4096", "65536"),
    "maximum-applications": ("0", "5"),
    "max-parallel-apps": ("0", "3"),
    "priority": ("1", "5"),
    "ordering-policy": ("priority-utilization", "fair"),
    "state": ("STOPPED", "RUNNING"),
    "accessible-node-labels": (" ", "x", "*"),
    "default-node-label-expression": ("x", "y"),
    "capacty": ("10",),
    "ghost.capacity": ("10",),
    f"*.{V2}template.user-limit-factor": ("3", "oops"),
    f"*.{V2}leaf-template.capacity": ("2w", "20"),
}


def sequence(seed, length):
    rng = random.Random(f"edits/{seed}")
    draft = _loading_draft(rng, ("3.4", "3.4", "3.5", "3.3")[seed % 4])
    facts = _facts(draft)
    specs = [current := _spec(draft, facts)]
    while len(specs) <= length:
        with suppress(InputError):
            edited = copy.deepcopy(draft, {id(rng): rng})
            specs.append(_edited(edited, facts, current))
            # An error hides most warnings, so the next edit mostly starts from before it.
            if draft.chance(0.2) or not YARN.resolve(specs[-1]).errors():
                draft, current = edited, specs[-1]
    return specs


def _loading_draft(rng, version):
    while True:
        draft = Draft(rng, version)
        rules.add(draft)
        if draft.chance(0.3):
            draft.site["yarn.resourcemanager.ha.enabled"] = "true"
        if len(draft.kinds) > 7 and not YARN.resolve(_spec(draft, {})).errors():
            return draft


def _spec(draft, facts):
    case = Case(dict(draft.conf), dict(draft.site), draft.nodes, [], dict(draft.beside), draft.version)
    return case.spec().model_copy(update=facts)


def _facts(draft):
    """The parts of a spec that no file of YARN's has."""
    submissions = [Submission(**jobs.submission(draft)) for _ in range(4)]
    scenarios = tuple(
        Scenario(name=str(number), submit=job, with_reply=draft.chance(0.5), expect=Expectation(guaranteed="1%"))
        for number, job in enumerate(submissions)
    )
    facts = {"scenarios": scenarios, "layers": (Layer(name="site", values={"factor": "2"}),)}
    if draft.chance(0.4):
        dynamic = [LiveQueue(path=f"{path}.u1", dynamic=True, applications=1) for path in draft.paths("v1", "v2")]
        busy = [
            LiveQueue(path=path, state=draft.pick("RUNNING", "RUNNING", "STOPPED", "DRAINING"), applications=2)
            for path in draft.paths("leaf")
            if draft.chance(0.3)
        ]
        facts["live"] = (*busy, *(queue for queue in dynamic if draft.chance(0.6)))
    return facts | draft.pick({}, {}, {"nodes": ()}, {"site": None})


def _edited(draft, facts, spec):
    if draft.chance(0.25):
        return edits.apply_edits(spec, _preset_or_variable_edits(draft, spec))
    before = _spec(draft, facts)
    draft.rng.choices(list(_CHANGES), list(_CHANGES.values()))[0](draft)
    after = _spec(draft, facts)
    # An upload brings a new file, and a page edits the spec that it has.
    return (
        after
        if draft.chance(0.2) or before.queues == after.queues
        else edits.apply_edits(spec, edits_between(before, after))
    )


def _preset_or_variable_edits(draft, spec):
    name, texts = draft.pick(*ODD_KEYS.items())
    path, text = draft.pick(*spec.queues), draft.pick(*texts)
    preset = [] if "usual" in spec.presets else [edits.AddPreset(preset="usual")]
    return draft.pick(
        [edits.SetValue(at=Address(section=Section.QUEUE, queue=path, name=name), value=text)],
        [*preset, edits.UsePresets(queue=path, presets=draft.pick(("usual",), ("usual",), ()))],
        [*preset, edits.SetPresetValue(preset="usual", name=name, value=text)],
        [edits.SetVariable(layer="site", path=("factor",), value=draft.pick("0.01", "5", "{{ nothing }}"))],
    )


def _odd_key(draft):
    name, texts = draft.pick(*ODD_KEYS.items())
    draft.conf[f"{draft.pick(*draft.paths())}.{name}"] = draft.pick(*texts)


def _properties(draft):
    path, draft.density = draft.pick(*draft.paths()), 0.1
    properties.for_queue(draft, path, draft.kinds[path])


def _unset(draft):
    del draft.conf[draft.pick(*draft.conf)]


def _swap_capacities(draft):
    """Percentages then still add up, so that the other siblings are left alone."""
    siblings = [
        [key for name in refreshes.children(draft, path) if (key := f"{path}.{name}.capacity") in draft.conf]
        for path in draft.paths()
    ]
    if choices := [each for each in siblings if len(each) > 1]:
        one, other = draft.rng.sample(draft.pick(*choices), 2)
        draft.conf[one], draft.conf[other] = draft.conf[other], draft.conf[one]


def _resize(draft):
    """Picks a queue whose sibling has children if it can, since their shares follow or their checks are hidden."""
    paths = [path for path in draft.paths() if f"{path}.capacity" in draft.conf]
    grandparents = {path.rpartition(".")[0] for path in paths if f"{path}.queues" in draft.conf}
    path = draft.pick(*[path for path in paths if path.rpartition(".")[0] in grandparents] or paths)
    text = draft.conf[f"{path}.capacity"]
    draft.conf[f"{path}.capacity"] = "[memory=1,vcores=1]" if "[" in text else "17w" if "w" in text else "17"


def _shuffle_keys(draft):
    draft.conf = dict(draft.rng.sample(list(draft.conf.items()), len(draft.conf)))


def _reshape(draft):
    draft.rng.choices(list(pairs.EDITS), list(pairs.EDITS.values()))[0](draft)


_CHANGES = {
    _odd_key: 5,
    _properties: 2,
    _unset: 1,
    _resize: 5,
    _shuffle_keys: 1,
    _swap_capacities: 2,
    _reshape: 4,
    faults.inject: 1,
    rules.add: 1,
}
