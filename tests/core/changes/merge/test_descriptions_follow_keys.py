"""Whatever two sides rename, move and upload, each description stays with its key and no comment is lost."""

import re
from contextlib import suppress
from random import Random
from xml.etree import ElementTree

from queueconf.core.compose import Composition
from queueconf.core.edits import RemoveQueue, SetValue, UnsetValue, apply_edits, edits_from_json, edits_to_json
from queueconf.core.protocols.capabilities import prepare_user_edits
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.reimporting import proposal_from_files
from queueconf.schedulers.yarn.keys import native_values
from tests.core.changes.merge.samples import merged, move
from tests.schedulers.yarn.files.samples import exported, file, imported
from tests.web.samples import at

CHILDREN = {"root": "a,b,c", "root.a": "x,y", "root.b": "z"}
KEYS = [
    f"{parent}.{child}.{name}"
    for parent, children in CHILDREN.items()
    for child in children.split(",")
    for name in ("maximum-applications", "prioritty")
]


def written(key, *parts):
    lines = "".join(f"    {each}\n" for each in (f"<name>yarn.scheduler.capacity.{key}</name>", *parts))
    return f"  <property>\n{lines}  </property>\n"


BASE = imported(
    "<configuration>\n"
    + "".join(written(f"{parent}.queues", f"<value>{names}</value>") for parent, names in CHILDREN.items())
    + "".join(
        written(key, f"<value>{n}</value>", f"<description>d{n}</description>") for n, key in enumerate(KEYS, 100)
    )
    + "</configuration>\n"
)


def respelt(spec, queue):
    value = spec.text_at(at(queue, "prioritty"))
    old, new = at(queue, "prioritty"), at(queue, "priority")
    return [UnsetValue(at=old, renamed_to=new), SetValue(at=new, value=value)] if value else []


def commented(spec, comment, place):
    pieces = exported(spec).decode().split("  <property>")
    pieces[place % (len(pieces) - 1)] += f"  <!-- {comment} -->\n"
    return proposal_from_files([file("  <property>".join(pieces))], spec).edits


def random_steps(random, side):
    spec, steps = BASE, []
    for number in range(random.randint(1, 3)):
        queue, kind = random.choice(list(spec.queues)[1:] or ["root"]), random.random()
        with suppress(InputError):
            if kind < 0.35:
                parent = random.choice([spec.paths.parent(queue)] * 2 + list(spec.queues))
                to = f"{parent}.{random.choice([side, 'a', 'x', 'm'])}"
                step = prepare_user_edits(scheduler_for(spec), spec, [move(queue, to)])[1]
            elif kind < 0.45:
                step = [RemoveQueue(queue=queue)]
            elif kind < 0.75:
                step = respelt(spec, queue)
            else:
                step = commented(spec, f"{side}{number}", random.randrange(100))
            spec = apply_edits(spec, step)
            steps.append(step)
    return spec, steps


def check(spec):
    found = list(ElementTree.fromstring(exported(spec)))
    assert {x.findtext("name"): x.findtext("value") for x in found} == native_values(Composition(spec).plain)
    for each in found:
        if (value := each.findtext("value")).isdigit():
            assert each.findtext("description") == f"d{value}", each.findtext("name")


def merges_soundly(seed):
    """False where someone has to choose."""
    random = Random(seed)
    (ours, own), (theirs, published) = random_steps(random, "ours"), random_steps(random, "theirs")
    result = merged(own, [edit for step in published for edit in step], base=BASE)
    if result.conflicts:
        return False
    check(result.spec)
    stored = edits_from_json(edits_to_json(edit for step in result.steps for edit in step))
    assert apply_edits(theirs, stored).digest() == result.spec.digest()
    for comment in re.findall(rb"<!-- \w+ -->", exported(ours) + exported(theirs)):
        assert comment in exported(result.spec)
    return True


def test_a_respelt_key_is_rebased_past_a_move_and_an_upload():
    moving = move("root.b", "root.m")
    published = [moving, *commented(moving.apply(BASE), "New", 0)]
    result = merged([respelt(BASE, "root.b")], published, base=BASE)
    assert (result.conflicts, result.steps) == ([], [respelt(moving.apply(BASE), "root.m")])
    check(result.spec)


def test_any_renames_moves_and_uploads():
    assert sum(map(merges_soundly, range(150))) > 100
