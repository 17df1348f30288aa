"""Whatever is done to a file in a text editor, uploading it exports as exactly that file."""

import os
import re
from collections import Counter
from itertools import chain
from random import Random

import pytest

from queueconf.core import edits
from queueconf.core.changes.merge import merge
from queueconf.core.edits import apply_edits
from queueconf.core.edits.preset_refactoring import extract_preset
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.reimporting import proposal_from_files
from queueconf.schedulers.yarn.keys import PREFIX
from tests.corpus import corpus_files
from tests.schedulers.yarn.files.samples import AWKWARD, YARN, exported, file, imported

SEEDS = int(os.environ.get("QUEUECONF_FUZZ", "0"))
PIECES = re.compile(r"(<!--.*?-->|<property>.*?</property>)", re.S)
VALUE = re.compile(r"(?<=<value>)[^<]*(?=</value>)")
TEAMS = AWKWARD.replace("etl, bi<", "etl, bi, ml<").replace(
    "</configuration>",
    "".join(
        f"  <!-- {name} -->\n  <property>\n    <name>{PREFIX}root.{name}</name>\n    <value>{text}</value>\n"
        f"    <description>About {name}.</description>\n  </property>\n"
        for name, text in {
            "ml.capacity": "0",
            "ml.queues": "train,serve",
            "ml.train.capacity": "70",
            "ml.train.ordering-policy": "fair",
            "ml.serve.capacity": "30",
            "ml.serve.ordering-policy": "fair",
        }.items()
    )
    + "</configuration>",
)


class Editor:
    """Works on the text alone, and knows nothing of how queueconf reads or writes it."""

    def __init__(self, text, paths, random):
        self.pieces, self.paths, self.random = PIECES.split(text), paths, random

    @property
    def text(self):
        return "".join(self.pieces)

    def edit(self):
        kinds = [self.value, self.comment, self.order, self.spacing, self.final, self.duplicate, self.remove_key]
        for kind in self.random.sample([*kinds, self.add, self.remove, self.rename], self.random.randint(1, 3)):
            kind()
            self.pieces = PIECES.split(self.text)
        return self.text

    def change_one(self, change):
        places = [at for at, piece in enumerate(self.pieces) if piece.startswith("<property>")]
        if places := [at for at in places if "queues" not in self.pieces[at]]:
            at = self.random.choice(places)
            self.pieces[at] = change(self.pieces[at])

    def value(self):
        text = self.random.choice(["7", " 12.5 ", "a&amp;b", "{{ x }}", "fifo", ""])
        self.change_one(lambda piece: VALUE.sub(text, piece))

    def comment(self):
        if comments := [at for at, piece in enumerate(self.pieces) if piece.startswith("<!--")]:
            self.pieces[self.random.choice(comments)] = self.random.choice(["", "<!-- Reworded -->"])
        self.change_one(lambda piece: f"<!-- Note {self.random.random()} -->{piece}")

    def order(self):
        places = [at for at, piece in enumerate(self.pieces) if piece.startswith("<property>")]
        for at, piece in zip(places, self.random.sample([self.pieces[at] for at in places], len(places)), strict=True):
            self.pieces[at] = piece

    def spacing(self):
        old, new = self.random.choice([("\n", "\r\n"), ("  <", "\t<"), ("</property>", "</property>\n")])
        self.pieces = [self.text.replace("\r\n", "\n").replace(old, new)]

    def final(self):
        mark = "<final>true</final>"
        self.change_one(lambda x: x.replace(mark, "") if mark in x else x.replace("</property>", f"{mark}</property>"))

    def duplicate(self):
        self.change_one(lambda piece: VALUE.sub("3", piece) + piece)

    def remove_key(self):
        self.change_one(lambda piece: "")

    def relist(self, parent, change):
        for at, piece in enumerate(self.pieces):
            if piece.startswith("<property>") and f"{PREFIX}{parent}.queues" in piece:
                self.pieces[at] = VALUE.sub(lambda found: ", ".join(change(re.findall(r"[^,\s]+", found[0]))), piece)

    def add(self):
        self.relist("root", lambda names: ["newcomer", *names])
        new = f"<property><name>{PREFIX}root.newcomer.capacity</name><value>0</value><description/></property>"
        self.change_one(lambda piece: f"{piece}\n{new}")

    def remove(self):
        path = self.random.choice(self.paths)
        parent, _, name = path.rpartition(".")
        if len(self.paths) > 1 and (parent != "root" or sum(each.count(".") == 1 for each in self.paths) > 1):
            self.relist(parent, lambda names: [each for each in names if each != name])
            self.pieces = [x for x in self.pieces if not (x.startswith("<property>") and f"{PREFIX}{path}." in x)]

    def rename(self):
        path = self.random.choice(self.paths)
        parent, _, name = path.rpartition(".")
        self.relist(parent, lambda names: [f"{each}-two" if each == name else each for each in names])
        self.pieces = [self.text.replace(f"{PREFIX}{path}.", f"{PREFIX}{path}-two.")]


def composed(spec):
    """With its commonest value in a preset, and its capacities in variables. The export stays the same."""
    plain = {(path, *item) for path, queue in spec.queues.items() for item in queue.set.items() if "{" not in item[1]}
    steps = [edits.AddLayer(layer="site")]
    for number, (path, _, text) in enumerate(sorted(each for each in plain if each[1] == "capacity")[:5]):
        at = Address(section=Section.QUEUE, queue=path, name="capacity")
        steps += [edits.SetVariable(layer="site", path=(f"v{number}",), value=text)]
        steps += [edits.SetValue(at=at, value=f"{{{{ v{number} }}}}")]
    counts = Counter(each[1:] for each in sorted(plain) if "." not in each[1] and each[1] not in ("capacity", "queues"))
    for (name, text), _ in counts.most_common(1):
        steps += extract_preset(spec, "usual", sorted(each[0] for each in plain if each[1:] == (name, text)), [name])
    return apply_edits(spec, steps)


def assert_kept_where_they_agree(base, spec, read, moves):
    assert (spec.layers, spec.presets) == (base.layers, base.presets)
    before = YARN.resolve(base).composition.plain.queues
    for path, queue in base.queues.items():
        top = next((each for each in base.paths.upward(path) if each in moves), None)
        now = base.paths.rebased(path, top, moves[top]) if top else path
        if now in read.queues and read.queues[now].set == before[path].set:
            assert spec.queues[now] == queue


def check(data, seeds):
    """Returns how many of the uploads had a move."""
    plain = imported(data)
    encoding, paths, moved = plain.files[0].encoding, list(plain.queues)[1:], 0
    bases = [plain, composed(plain)]
    assert exported(bases[1]) == data
    for seed in seeds:
        random = Random(f"{len(data)} {seed}")
        base = bases[seed % 2]
        edited = Editor(data.decode(encoding), paths, random).edit().encode(encoding)
        read = imported(edited)
        if not read.children():
            continue
        matches = proposal_from_files([file(edited)], base).possible_moves
        moved += bool(matches)
        for moves in [{}, matches] if matches else [{}]:
            found = proposal_from_files([file(edited)], base, moves).edits
            spec = apply_edits(base, edits.edits_from_json(edits.edits_to_json(found)))
            YARN.validate_spec(spec)
            assert exported(spec) == edited, seed
            assert proposal_from_files([file(edited)], spec).edits == [], seed
            assert_kept_where_they_agree(base, spec, read, moves)
        # What was published meanwhile leaves the file as it was, so the rebased export is still the upload.
        published = [edits.AddPreset(preset="later")]
        rebased = merge(YARN, base, [found], apply_edits(base, published), published, {})
        assert (rebased.conflicts, exported(rebased.spec)) == ([], edited), seed
    return moved


def test_any_edit_of_our_own_file():
    assert check(TEAMS.encode(), range(SEEDS or 80)) > 5


@pytest.mark.parametrize("path", corpus_files("yarn", "*.xml"))
def test_any_edit_of_a_real_file(path):
    try:
        spec = imported(path.read_bytes())
    except InputError:
        pytest.skip("It cannot be imported.")
    if not spec.children() or not spec.files or exported(spec) != path.read_bytes():
        pytest.skip("It is no whole file of queues that is kept as it is.")
    check(path.read_bytes(), range(SEEDS or 4))


def test_any_two_edits_of_one_file_can_be_rebased_on_each_other():
    base, clean = composed(imported(TEAMS)), 0
    for seed in range(SEEDS or 30):
        random = Random(seed)
        texts = [Editor(TEAMS, list(base.queues)[1:], random).edit() for _ in range(2)]
        own, published = (proposal_from_files([file(text)], base).edits for text in texts)
        result = merge(YARN, base, [own], apply_edits(base, published), published, {})
        assert result.spec.digest() == apply_edits(base, [*published, *chain(*result.steps)]).digest(), seed
        YARN.validate_spec(result.spec)
        if not result.conflicts:
            clean += 1
            notes = re.findall(r"<!-- Note .*?-->", "".join(texts))
            assert [note for note in notes if note.encode() not in exported(result.spec)] == [], seed
    assert clean > 5
