"""Two configurations that both load, the second made from the first as an admin might."""

import copy
import random

from queueconf.core.spec.paths import DOTTED_KEYS
from queueconf.schedulers.registry import scheduler_for
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate import jobs, properties, refreshes, rules
from tests.oracle.yarn.generate.draft import Draft
from tests.oracle.yarn.generate.words import DOMINANT, GROUPS, NAMES, USERS, V1, V2, labelled

_LARGEST_CONTAINER = ("yarn.scheduler.maximum-allocation-", "yarn.resource-types.")
_SHARE_KEYS = (".capacity", ".maximum-capacity")


def pair(seed, version="3.4"):
    """Each case's steps are submissions that suit it."""
    rng = random.Random(f"pair/{version}/{seed}")
    while True:
        old = Draft(rng, version)
        # A start takes the cluster's largest container from the site alone, and every refresh from here too.
        old.conf = {key: text for key, text in old.conf.items() if not key.startswith(_LARGEST_CONTAINER)}
        if old.chance(0.15):
            _add_lookalikes(old)
        if old.chance(0.15):
            old.conf[f"{old.pick(*old.paths())}.state"] = "STOPPED"
        if _loads_with_rules(old) and (new := _successor(old)):
            return _case(old, _submissions(old)), _case(new, _submissions(new))


def _case(draft, steps=()):
    return Case(dict(draft.conf), dict(draft.site), draft.nodes, list(steps), dict(draft.beside), draft.version)


def _errors(draft):
    spec = _case(draft).spec()
    return {each.code for each in scheduler_for(spec).resolve(spec).errors()}


def _loads_with_rules(draft, *, keep=False):
    for _ in range(3):
        if not keep:
            for key in [key for key in draft.conf if "mapping" in key or "placement-rules" in key]:
                del draft.conf[key]
            draft.beside.clear()
            rules.add(draft)
        if (errors := _errors(draft)) != {"bad-rule-target"}:
            return not errors
        keep = False
    return False


def _successor(old):
    for _ in range(6):
        new = copy.deepcopy(old, {id(old.rng): old.rng})
        for _ in range(new.pick(1, 1, 2, 2, 3)):
            new.rng.choices(list(EDITS), list(EDITS.values()))[0](new)
        if _loads_with_rules(new, keep=new.chance(0.8)) and _case(new) != _case(old):
            return new
    return None


def _submissions(draft):
    """Most leaves are busy, and most parents that can create queues have some."""
    made = [
        {"user": draft.pick(*USERS), "groups": [draft.pick(*GROUPS)], "queue": f"{path}.{name}"}
        for path in draft.paths("v1", "v2")
        for name in draft.rng.sample(["u1", "u2", "a", "g1.u1"], draft.pick(0, 1, 2))
    ]
    listed = [{"user": "u1", "queue": path} for path in draft.paths("leaf") if draft.chance(0.7)]
    return [*listed, *made, *(jobs.submission(draft) for _ in range(3))]


def _below_root(draft, *kinds):
    paths = [path for path in draft.paths(*kinds) if path != "root"]
    return draft.pick(*paths) if paths else None


def _forget(draft, path, *, keep=()):
    for key in [key for key in draft.conf if key.startswith(path + ".") and key not in keep]:
        del draft.conf[key]
    draft.kinds = {each: kind for each, kind in draft.kinds.items() if not DOTTED_KEYS.is_within(each, path)}


def _share_keys(draft, path):
    names = [labelled(label, name) for label in ["", *draft.labels] for name in ("capacity", "maximum-capacity")]
    return {f"{path}.{name}" for name in names} & draft.conf.keys()


def _relist(draft, parent, names, style):
    refreshes.share_evenly(draft, parent, names, style)
    if not names:
        del draft.conf[f"{parent}.queues"]


def _add_lookalikes(draft):
    """As a regex, root.a.b also matches root.a_b."""
    names = [name for name in refreshes.children(draft, "root") if name not in ("a", "a_b")]
    if (style := refreshes.style_of(draft, "root")) == "absolute":
        return
    for path in ("root.a", "root.a_b"):
        _forget(draft, path)
    _relist(draft, "root", [*names, "a", "a_b"], style)
    _relist(draft, "root.a", ["b", "c"], "percent")
    draft.conf["root.a_b.user-limit-factor"] = "3"
    draft.kinds |= {"root.a": "parent", "root.a.b": "leaf", "root.a.c": "leaf", "root.a_b": "leaf"}


def _remove(draft, path=None):
    if path := path or ("root.a.b" if {"root.a.b", "root.a_b"} <= draft.kinds.keys() else _below_root(draft)):
        parent, _, name = path.rpartition(".")
        style = refreshes.style_of(draft, parent)
        _forget(draft, path)
        _relist(draft, parent, [each for each in refreshes.children(draft, parent) if each != name], style)


def _copy(draft, path, to):
    draft.conf |= {to + key[len(path) :]: text for key, text in draft.conf.items() if key.startswith(path + ".")}
    draft.kinds |= {
        to + each[len(path) :]: kind for each, kind in draft.kinds.items() if DOTTED_KEYS.is_within(each, path)
    }


def _rename(draft):
    if path := _below_root(draft):
        parent, _, name = path.rpartition(".")
        names = refreshes.children(draft, parent)
        other = draft.pick(*[each for each in [*NAMES, "new"] if each not in names])
        _copy(draft, path, f"{parent}.{other}")
        _forget(draft, path)
        draft.conf[f"{parent}.queues"] = ",".join(other if each == name else each for each in names)


def _move(draft):
    path, to = _below_root(draft), draft.pick(*draft.paths("parent", "v2", "leaf") or ["root"])
    names = refreshes.children(draft, to)
    if path and not DOTTED_KEYS.is_within(to, path) and (name := path.rpartition(".")[2]) not in names:
        _copy(draft, path, f"{to}.{name}")
        _relist(draft, to, [*names, name], refreshes.style_of(draft, to))
        draft.kinds[to] = "parent" if draft.kinds[to] == "leaf" else draft.kinds[to]
        _remove(draft, path)


def _add(draft):
    """Also turns a leaf into a parent, and lists a queue that may exist as a dynamic one."""
    parent = draft.pick(*draft.paths("leaf", "parent", "v2") + draft.paths("v2") * 3 or ["root"])
    name, names = draft.pick("new", "u1", "u2", "g1"), refreshes.children(draft, parent)
    if name not in names:
        _relist(draft, parent, [*names, name], refreshes.style_of(draft, parent))
        draft.kinds[f"{parent}.{name}"] = "leaf"
        if draft.kinds[parent] == "leaf":
            draft.kinds[parent] = "parent"
            draft.conf.pop(f"{parent}.ordering-policy", None)


def _redraw(draft):
    """The same path and share, as any kind of queue with anything below it."""
    path = _below_root(draft, *draft.pick((), ("v1", "v2", "plan"), ("parent",))) or "root"
    kept = _share_keys(draft, path)
    labels = [label for label in draft.labels if path == "root" or f"{path}.{labelled(label, 'capacity')}" in kept]
    _forget(draft, path, keep=kept)
    draft.queue(path, labels, None, depth=path.count("."))


def _switch(draft):
    path = draft.pick(*draft.paths() + draft.paths("v1", "v2") * 4)
    flag = V1 if draft.kinds[path] == "v1" or not draft.modern else draft.pick(V1, V2, V2, V2)
    if draft.conf.pop(f"{path}.{flag}enabled", None) is None:
        draft.conf[f"{path}.{flag}enabled"] = "true"


def _state(draft):
    if (stopped := [key for key in draft.conf if key.endswith(".state")]) and draft.chance(0.8):
        key = draft.pick(*stopped)
        draft.conf.update({key: "RUNNING"}) if draft.chance(0.3) else draft.conf.pop(key)
    else:
        draft.conf[f"{draft.pick(*draft.paths())}.state"] = "STOPPED"


def _properties(draft):
    path, draft.density = draft.pick(*draft.paths()), 0.12
    properties.for_queue(draft, path, draft.kinds[path])
    for key in draft.rng.sample(list(draft.conf), min(3, len(draft.conf))):
        if not key.endswith((".queues", "enabled", "/my.variable", "calculator", *_SHARE_KEYS)):
            del draft.conf[key]


def _refreshable_site(draft):
    key, text = draft.pick(
        ("yarn.scheduler.maximum-allocation-mb", draft.pick("6144", "32768")),
        ("yarn.cluster.max-application-priority", "7"),
        ("yarn.resourcemanager.scheduler.monitor.enable", "true"),
    )
    if draft.site.pop(key, None) is None:
        draft.site[key] = text


def _read_at_start(draft):
    where, key, text = draft.pick(
        (draft.site, "yarn.scheduler.minimum-allocation-mb", "256"),
        (draft.site, "yarn.acl.enable", "true"),
        (draft.conf, "resource-calculator", DOMINANT),
        (draft.conf, "legacy-queue-mode.enabled", "false"),
        (draft.conf, "root.allow-zero-capacity-sum", "true"),
    )
    if where.pop(key, None) is None:
        where[key] = text


EDITS = {
    _remove: 5,
    _rename: 2,
    _move: 2,
    _add: 3,
    _redraw: 4,
    _switch: 2,
    _state: 3,
    _properties: 3,
    refreshes.restyle: 3,
    _refreshable_site: 1,
    _read_at_start: 1,
}
