"""The merges here are also met in tests/oracle/salt, where real Salt judges them."""

import pytest

from queueconf.core.edits import RenameLayer
from queueconf.core.spec.model import Layer
from queueconf.core.text.inputs import InputError
from queueconf.core.variables.layers import Variables
from queueconf.integrations.salt import targets
from queueconf.integrations.salt.import_context import MAX_FILES, MessageKind
from tests.integrations.salt.samples import TRICKY, merged, pillar_of, top

BASE = "limits: {burst: 2, list: [a, b]}\nmy-app: {n: 3}\n"


def stack_of(*texts, **choices):
    files = {f"{number}.yml": text for number, text in enumerate(texts)}
    return pillar_of(files | {"stack.cfg": "\n".join(files)}, **choices)


def said(pillar):
    return [(each.kind, each.file, each.line, each.path) for each in pillar.warnings]


def test_includes_come_first_and_each_file_is_a_layer():
    files = {
        "a/init.sls": "include: [.b]\nx: 1\n",
        "a/b.sls": "x: 0\ny: 0\n",
        "c.sls": "y: 2\n",
        "unused.sls": "{% x %}",
    }
    pillar = pillar_of(files | {"top.sls": top("a", "c", "a")})
    assert ([each.name for each in pillar.layers], merged(pillar)) == (["a.b", "a", "c"], {"x": "1", "y": "2"})
    assert pillar.messages == []


@pytest.mark.parametrize(
    ("reference", "value"),
    [
        ("pillar['limits']['burst'] * 2", "4"),
        ("stack.limits.burst", "2"),
        ("pillar['my-app'].n", "3"),
        ("salt['pillar.get']('limits:list:1', 'z')", "b"),
        ("salt['pillar.get']('limits:absent', 7)", "7"),
        ("salt['pillar.get']('limits:absent')", ""),
        ("salt.pillar.get('limits/burst', default=1, delimiter='/')", "2"),
        ("stack.get('absent', {}).get('burst', 5)", "5"),
        ("__stack__['traverse'](stack, 'limits:burst', 1)", "2"),
    ],
)
def test_a_reference_is_kept_as_written_and_reads_the_earlier_layers(reference, value):
    pillar = pillar_of({"top.sls": top("a", "b"), "a.sls": BASE, "b.sls": f"x: {{{{ {reference} }}}}"})
    assert (pillar.layers[1].values, merged(pillar)["x"]) == ({"x": f"{{{{ {reference} }}}}"}, value)


def test_a_variable_called_stack_is_still_itself():
    variables = Variables([Layer(name="a", values={"stack": {"size": "1"}, "size": "2"})])
    assert variables.evaluate("{{ stack.size }} {{ pillar.size }}").text == "1 2"


def test_ordinary_files_that_read_each_other_are_warned_of():
    files = {"top.sls": top("a", "b"), "a.sls": BASE}
    defaulted = pillar_of(files | {"b.sls": "{# 1\n2 #}\nx: {{ salt['pillar.get']('limits:burst', 9) }}"})
    assert said(defaulted) == [(MessageKind.DIFFERS, "b.sls", 3, ("x",))]
    assert "“2” here, and “9” in Salt" in defaulted.warnings[0].text
    assert said(pillar_of(files | {"b.sls": "x: {{ pillar['limits'].burst }}"})) == [
        (MessageKind.FAILS, "b.sls", 1, None)
    ]


def test_yamls_types_are_warned_of_where_they_win():
    pillar = stack_of("a: on\nb: 010\nc: 1.10\nd: '010'\ne: 7\nlost: off\n", "lost: 1")
    assert [(each.line, each.text.split(" in Salt")[0]) for each in pillar.warnings] == [
        (1, "a is “on” here, and “true”"),
        (2, "b is “010” here, and “10”"),
        (3, "c is “1.10” here, and “1.1”"),
    ]


def test_the_stacks_strategies_are_written_into_the_layers():
    pillar = stack_of(
        "l: [1, 2]\nm: {a: 1, b: 2}\no: {a: 1}\nf: {a: 1}",
        "l: [2, 3]\nread: {{ stack.m.a }}",
        "m: {__: remove, a: }\no: {__: overwrite, z: 9}\nf: {__: merge-first, a: 2, b: 2}",
    )
    wanted = {"l": ["1", "2", "2", "3"], "m": {"b": "2"}, "o": {"z": "9"}, "f": {"a": "1", "b": "2"}, "read": "1"}
    assert (merged(pillar), pillar.warnings, len(pillar.notes)) == (wanted, [], 4)


def test_a_target_that_needs_grains_is_left_out_until_the_user_decides():
    files = {"top.sls": top("a", target="rm* and G@role:rm"), "a.sls": "x: 1"}
    assert (merged(pillar_of(files)), said(pillar_of(files))) == ({}, [(MessageKind.UNKNOWN, "top.sls", 2, None)])
    assert merged(pillar_of(files, matching=["rm* and G@role:rm"])) == {"x": "1"}


def test_a_key_that_is_not_kept_reaches_neither_a_layer_nor_a_warning():
    pillar = stack_of(
        "db: {word: hunter2}",
        "app:\n  a: {{ stack.db.word }}\n  b: {{ stack.db }}\n  l: [{{ stack.db.word | default('x') }}]",
        "app:\n  l: [y]\n  c: {{ stack.app.l[0] }}\ndb: {__: overwrite}",
        keep=["app"],
    )
    assert list(pillar.keys) == ["db", "app"]
    assert len(pillar.warnings) == 4
    assert "hunter2" not in repr(pillar)


def test_importing_again_replaces_the_layers_of_the_same_names_in_their_places():
    spec = TRICKY.model_copy(
        update={"layers": tuple(Layer(name=x, values={"old": "1"}) for x in ("a", "own", "c", "z"))}
    )
    pillar = pillar_of({"top.sls": top("a", "b", "c"), **{f"{x}.sls": "new: 1" for x in "abc"}})
    layers = [(each.name, *each.values) for each in pillar.apply_to(spec).layers]
    assert layers == [("a", "new"), ("b", "new"), ("own", "old"), ("c", "new"), ("z", "old")]


def test_importing_again_drops_the_layers_of_that_tree_alone_and_not_one_that_was_renamed():
    files = {f"{name}.sls": "x: 1" for name in ("a", "b", "c", "other")}
    spec = TRICKY
    for names in (("a", "b", "c"), ("other",)):
        spec = pillar_of(files | {"top.sls": top(*names)}).apply_to(spec)
    spec = RenameLayer(layer="c", to="mine").apply(spec)
    again = pillar_of(files | {"top.sls": top("b")})
    assert [each.name for each in again.apply_to(spec).layers] == ["b", "mine", "other"]
    assert not pillar_of(files | {"top.sls": top("b")}, keep=()).removed_layers(spec)


def test_layers_that_an_earlier_version_imported_are_marked_once_and_not_again_after_a_rename():
    files = {f"{name}.sls": "x: 1" for name in "abc"}
    whole, less = (pillar_of(files | {"top.sls": top(*names)}) for names in ("abc", "a"))
    spec = whole.apply_to(TRICKY.model_copy(update={"layers": tuple(Layer(name=name) for name in "abc")}))
    assert less.removed_layers(spec) == ["b", "c"]
    kept = RenameLayer(layer="mine", to="c").apply(RenameLayer(layer="c", to="mine").apply(spec))
    assert less.removed_layers(whole.apply_to(kept)) == ["b"]


def test_a_file_that_cannot_be_read_can_be_left_out():
    pillar = pillar_of({"top.sls": top("a", "b", "c"), "a.sls": "x: 1", "b.sls": "{% if x %}"}, skip=["b.sls", "c"])
    assert (merged(pillar), [each.file for each in pillar.warnings]) == ({"x": "1"}, ["b.sls", "c"])


def test_a_repositorys_top_file_for_states_is_passed_over():
    files = {"r/salt/top.sls": top("web"), "r/pillar/top.sls": top("a"), "r/pillar/a.sls": "x: 1"}
    assert merged(pillar_of(files)) == {"x": "1"}


DOUBLING = {f"{n + 1}.yml": "a: [{{ stack.a }}, {{ stack.a }}]" for n in range(18)}
REFUSED = {
    "a.sls, line 2: Jinja statements": {"a.sls": "x: 1\n# {% set y = 2 %}"},
    "a.sls, line 4: The key “x” is given twice": {"a.sls": "{# 1\n2 #}\nx: 1\nx: 2"},
    "a.sls, line 1: A {{ has no }}": {"a.sls": "x: {{ y"},
    "a.sls, line 1: Only Jinja, YAML and JSON": {"a.sls": "#!yaml|gpg\nx: 1"},
    "a.sls: A pillar file is a mapping": {"a.sls": "- 1"},
    "a.sls, line 1: An include is a list": {"a.sls": "include: b"},
    "top.sls, line 3: It names a, but": {},
    "top.sls, line 1: Under base": {"top.sls": "base: [a]"},
    "is not a regular expression": {"top.sls": top("a", target="E@(")},
    "sets no variable for the minion rm1": {"top.sls": top("a", target="web*")},
    "stack.cfg, line 1: “../x.yml” is outside": {"a.sls": "", "stack.cfg": "../x.yml"},
    "no merge strategy “replace”": {"a.sls": "", "stack.cfg": "b.yml", "b.yml": "__: replace"},
    f"limit of {MAX_FILES} files": {"a.sls": "", "stack.cfg": "b.yml\n" * 1000, "b.yml": "x: 1"},
    "limit of 5,000 expressions": {
        "a.sls": "",
        "stack.cfg": "\n".join(["0.yml", *DOUBLING]),
        "0.yml": "a: [1]",
        **DOUBLING,
    },
    "up to 1 MB": {"a.sls": "#" * 2**20 + "\n"},
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_refused(message):
    with pytest.raises(InputError) as caught:
        pillar_of({"top.sls": top("a")} | REFUSED[message])
    assert message in str(caught.value)


def test_a_stack_needs_an_id_only_if_it_reads_it():
    assert merged(stack_of("x: 1", minion="")) == {"x": "1"}
    with pytest.raises(InputError, match="line 1: This depends on the minion"):
        stack_of("x: {{ minion_id }}", minion="")


def test_a_pattern_that_backtracks_without_end_is_given_up(monkeypatch):
    monkeypatch.setattr(targets, "REGEX_SECONDS", 0.3)
    with pytest.raises(InputError, match="take more than"):
        pillar_of({"top.sls": top("a", target="E@(a+)+b")}, "a" * 60)


@pytest.mark.parametrize(
    "source", ["9 ** (9 ** 9)", "'a' * 10 ** 10", "1 | round(999999999)", "''.__class__", "1 +", r"'\ud800'"]
)
def test_an_expression_that_is_not_worked_out_is_warned_of(source):
    assert stack_of(f"x: {{{{ {source} }}}}").warnings
