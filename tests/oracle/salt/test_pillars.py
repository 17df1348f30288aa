"""Imported layers against real Salt. QUEUECONF_SALT_SEED picks other trees."""

import json
import os
from collections import Counter

import pytest

from queueconf.core.text.inputs import InputFile
from queueconf.core.variables.layers import Variables
from queueconf.integrations.salt import comparison, importing, merging, stack_pillar
from queueconf.integrations.salt.import_context import MessageKind, PillarOptions
from queueconf.integrations.salt.importing import read_pillar
from queueconf.integrations.salt.tree import open_tree
from tests.integrations.salt.samples import pillar_of
from tests.oracle.salt.generate import GRAINS, MATCHING, UNDECIDED, case
from tests.oracle.salt.minion import batch, salt_call, write_tree
from tests.paths import DOCS

COUNT = 200 if os.environ.get("QUEUECONF_ORACLES") == "full" else 6
FIRST = int(os.environ.get("QUEUECONF_SALT_SEED", 0))
TAME = ["top", "stack", "both"]
WILD = ["wild-top", "wild-stack", "wild-both", "references", "wild-references"]
# Removing 1 from a list also removes true; the keys 1 and '1' are two; the test of a conditional fails.
ONCE_WRONG = {"both": [50132], "wild-top": [50169], "wild-both": [190, 50169]}
EXAMPLE = DOCS / "pillar"
ABSENT = object()


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    """Pairs of a case and Salt's pillar, by kind. Under merge-lists are the top trees with that setting on."""
    folder = tmp_path_factory.mktemp("salt")
    kinds = {kind: (kind, {}) for kind in TAME + WILD} | {"merge-lists": ("top", {"pillar_merge_lists": True})}
    asked, requests = [], []
    for label, (kind, settings) in kinds.items():
        for each in (case(kind, seed) for seed in sorted({*range(FIRST, FIRST + COUNT), *ONCE_WRONG.get(kind, ())})):
            root = folder / each.name
            write_tree(root, each.files)
            stacks = [{"stack": str(root / "stack/stack.cfg")}] * ("stack/stack.cfg" in each.files)
            place = {"pillar_roots": {"base": [str(root)]}, "cachedir": str(folder / "cache" / each.name)}
            requests.append({"id": each.minion, "grains": GRAINS, "ext_pillar": stacks, **place, **settings})
            asked.append((label, each))
    found = {label: [] for label in kinds}
    for (label, each), pillar in zip(asked, batch(folder, "pillars", requests), strict=True):
        found[label].append((each, pillar))
    return found


def imported(each):
    pillar = pillar_of(each.files, each.minion, matching=MATCHING)
    assert set(pillar.undecided) <= dict(UNDECIDED).keys()
    return pillar


def differing(ours, salts, path=()):
    """A scalar is the same if its text spells Salt's value: 7, 0.5, or true in any letter case."""
    if isinstance(salts, dict) and "twins" in salts:
        return [found for twin in salts["twins"] for found in differing(ours, twin, path)]
    if isinstance(ours, dict) and isinstance(salts, dict):
        return [
            x for key in ours | salts for x in differing(ours.get(key, ABSENT), salts.get(key, ABSENT), (*path, key))
        ]
    if isinstance(ours, list) and isinstance(salts, list):
        is_same = len(ours) == len(salts) and not any(map(differing, ours, salts))
    elif isinstance(salts, bool):
        is_same = isinstance(ours, str) and ours.lower() == json.dumps(salts)
    else:
        is_same = ours == (str(salts) if isinstance(salts, int | float) else salts)
    return [] if is_same else [path]


def unequal(pairs):
    return {
        each.name: found
        for each, salts in pairs
        if (found := differing(Variables(imported(each).layers).as_mapping(), salts))
    }


def misjudged(pairs, tally):
    for each, salts in pairs:
        pillar = imported(each)
        says_it_fails = any(remark.kind is MessageKind.FAILS for remark in pillar.warnings)
        if "_errors" in salts or says_it_fails:
            tally["trees that Salt fails on"] += 1
            if ("_errors" in salts) != says_it_fails:
                yield each.name, "fails", salts.get("_errors"), pillar.warnings
            continue
        variables = Variables(pillar.layers)
        real = set(differing(variables.as_mapping(), salts))
        warned = {remark.path for remark in pillar.warnings if remark.kind is MessageKind.DIFFERS}
        unknown = {remark.path for remark in pillar.warnings if remark.kind is MessageKind.UNKNOWN}
        without_value = {variable.path for variable in variables.definitions if variable.error}
        tally["trees compared"] += 1
        tally["differences"] += len(real)
        if real - warned - unknown or warned - real - without_value:
            yield each.name, "unwarned", real - warned - unknown, "needless", warned - real - without_value


@pytest.mark.parametrize("kind", TAME)
def test_the_merged_layers_are_salts_pillar(answers, kind):
    assert unequal(answers[kind]) == {}
    pillars = [imported(each) for each, _ in answers[kind]]
    assert [remark for pillar in pillars for remark in pillar.warnings] == []
    values = sum(len(list(Variables(pillar.layers).merged())) for pillar in pillars)
    print(f"{kind}: {len(pillars)} trees with {values} variables are equal")
    assert values > 5 * COUNT


@pytest.mark.parametrize("kind", WILD)
def test_each_difference_has_a_warning_and_each_warning_a_difference(answers, kind):
    tally = Counter()
    assert list(misjudged(answers[kind], tally)) == []
    print(f"{kind}: {dict(tally)}")
    assert tally["differences"] + tally["trees that Salt fails on"] > 0


def test_what_merging_lists_would_change_has_a_note(answers):
    changed = 0
    for each, salts in answers["merge-lists"]:
        pillar = imported(each)
        real = set(differing(Variables(pillar.layers).as_mapping(), salts))
        assert real <= {note.path for note in pillar.notes if "pillar_merge_lists" in note.text}, each.name
        changed += len(real)
    print(f"merge-lists: {changed} lists come out otherwise")
    assert changed or COUNT < 50


def test_the_comparisons_notice_planted_faults(answers, monkeypatch):
    real, answers = importing.read_top_file, {kind: pairs[:10] for kind, pairs in answers.items()}
    with monkeypatch.context() as planted:
        planted.setattr(importing, "read_top_file", lambda *arguments: real(*arguments)[::-1])
        assert unequal(answers["top"])
    with monkeypatch.context() as planted:
        planted.setattr(merging, "_stacked_lists", lambda earlier, later: later)
        assert unequal(answers["stack"])
    with monkeypatch.context() as planted:
        planted.setattr(stack_pillar, "prune", lambda *arguments: [])
        assert unequal(answers["stack"])
    with monkeypatch.context() as planted:
        planted.setattr(comparison, "is_same_value", lambda ours, salts: True)
        assert list(misjudged(answers["wild-top"], Counter()))


def test_the_example_is_what_a_plain_pillar_get_gives(tmp_path):
    files = [InputFile(str(x.relative_to(EXAMPLE)), x.read_bytes()) for x in EXAMPLE.rglob("*") if x.is_file()]
    pillar = read_pillar(open_tree(files), PillarOptions("rm1.prod", keep=["yarn"]))
    settings = {"pillar_roots": {"base": [str(EXAMPLE)]}, "ext_pillar": [{"stack": str(EXAMPLE / "stack/stack.cfg")}]}
    status, salts = salt_call(tmp_path, "pillar.get", "yarn", "unmask=True", id="rm1.prod", **settings)
    assert (status, salts["limits"]["bi"]) == (0, 6)
    found = differing(Variables(pillar.layers).as_mapping(), {"yarn": salts})
    assert found == [each.path for each in pillar.warnings if each.path] == [("yarn", "preemption")]
