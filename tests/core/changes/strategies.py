"""Hypothesis strategies for small, arbitrary specs."""

from hypothesis import strategies as st

from queueconf.core.spec.model import Layer, LiveQueue, NodeGroup, QueueSpec, Site, Spec, Waiver

VALUES = st.dictionaries(st.sampled_from(["capacity", "state"]), st.sampled_from(["", "1", "2"]))
NAMES = st.sampled_from("pqr")
NODES = st.recursive(NAMES | st.none(), lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner), max_leaves=4)
LAYERS = st.lists(st.builds(Layer, name=NAMES, values=st.dictionaries(NAMES, NODES)), unique_by=lambda x: x.name)
SITES = st.builds(Site, set=VALUES, final=st.sampled_from([(), ("state",)]))
STRAYS = st.dictionaries(st.sampled_from(["a.capacity", "b.state", "a.b.capacity"]), st.sampled_from("12"))


@st.composite
def queues(draw, path="root"):
    names = draw(st.lists(st.sampled_from("abc"), unique=True)) if path.count(".") < 2 else []
    strays = {key: text for key, text in draw(STRAYS).items() if key[0] not in names}
    found = {path: QueueSpec(presets=draw(st.lists(NAMES, unique=True)), set=draw(VALUES) | strays)}
    for name in names:
        found |= draw(queues(f"{path}.{name}"))
    return found


def specs():
    waivers = st.builds(Waiver, code=st.sampled_from("xy"), reason=st.sampled_from("pq"))
    return st.builds(
        Spec,
        scheduler=st.just("yarn"),
        version=st.sampled_from(["3.4", "3.5"]),
        nodes=st.sampled_from([(), (NodeGroup(resources="memory-mb=1"),)]),
        layers=LAYERS,
        presets=st.dictionaries(NAMES, VALUES),
        site=SITES | st.none(),
        settings=VALUES,
        other=VALUES,
        queues=queues(),
        waivers=st.lists(waivers, max_size=1).map(tuple),
        live=st.sampled_from([None, (), (LiveQueue(path="root.a"),)]),
    )
