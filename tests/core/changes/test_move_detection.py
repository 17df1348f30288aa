import pytest

from queueconf.core.changes.move_detection import detect_moves, validate_moves
from queueconf.core.spec.model import QueueSpec, Spec
from queueconf.core.text.inputs import InputError


def tree(text):
    """Each word is a path below root, then any values: a.b:10:x."""
    queues = {"root": QueueSpec()}
    for word in text.split():
        path, *values = word.split(":")
        queues[f"root.{path}"] = QueueSpec(set={f"key{at}": value for at, value in enumerate(values)})
    return Spec(format=1, scheduler="yarn", version="3.4", queues=queues)


USUAL = "w:1:on:* x:2:on:* y:3:on:* z:4:on:*"
CASES = {
    "renamed": ("a:1 b:2", "n:1 b:2", {"a": "n"}),
    "a subtree counts once": ("a:1 a.x:2 a.y:3", "n:1 n.x:2 n.y:3", {"a": "n"}),
    "renamed, with a value edited": ("a:1:ops:fair", "n:2:ops:fair", {"a": "n"}),
    "moved, with another share": ("a:1 b:2", "b:2 b.a:100", {"a": "b.a"}),
    "moved under a new parent": ("a:40", "p:40 p.a:100", {"a": "p.a"}),
    "moved out of a removed parent": ("p:9 p.a:1:ops p.b:2", "a:1:ops", {"p.a": "a"}),
    "renamed inside a renamed one": ("a:1:u a.x:2 a.y:3", "n:1:u n.x:2 n.z:3", {"a": "n", "a.y": "n.z"}),
    "renamed with all its children": (
        "a:1 a.ax:2 a.ay:2 a.az:3",
        "n:1 n.nx:2 n.ny:2 n.nz:3",
        {"a": "n", "a.ax": "n.nx", "a.ay": "n.ny", "a.az": "n.nz"},
    ),
    "twins keep their places": ("a:1 b:1", "m:1 n:1", {"a": "m", "b": "n"}),
    "either twin could be it": ("a:1 b:1 c:5", "c:5 c.n:1", {}),
    "unlike": ("a:1:ops", "n:2:dev", {}),
    "alike only in what all have": (f"{USUAL} a:5:on:*", f"{USUAL} n:6:on:*", {}),
    "a copy": ("a:1", "a:1 n:1", {}),
}


@pytest.mark.parametrize(("old", "new", "moves"), CASES.values(), ids=CASES)
def test_what_matches(old, new, moves):
    assert detect_moves(tree(old), tree(new), {}) == {f"root.{a}": f"root.{b}" for a, b in moves.items()}


@pytest.mark.parametrize(("top", "count"), [("", 300), ("top.", 1)])
def test_hundreds_are_matched(top, count):
    old, new = (" ".join(f"{top}{name}{at}:{at}" for at in range(300)) for name in ("a", "a" if top else "n"))
    if top:
        old, new = f"top {old}", f"top {new}".replace("top", "new")
    assert len(detect_moves(tree(old), tree(new), {})) == count


@pytest.mark.parametrize(
    ("moves", "complaint"),
    [
        ({"root.c": "root.n"}, "not among what this removes"),
        ({"root.a": "root.c"}, "not among what this adds"),
        ({"root.a": "root.n", "root.b": "root.n"}, "Only one"),
    ],
)
def test_a_move_is_from_what_is_removed_to_what_is_added(moves, complaint):
    with pytest.raises(InputError, match=complaint):
        validate_moves(tree("a b c"), tree("c n"), moves)
