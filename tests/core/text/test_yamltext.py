import pytest

from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile


def load(text):
    return yamltext.load(InputFile("given", text.encode()))


def test_scalars_stay_text():
    assert load("[on, no, 010, 1:30, 1.10, '', ' ', ~]") == ["on", "no", "010", "1:30", "1.10", "", " ", None]
    assert load('[true, 1.10, 1e3, null, "\\ud83d\\ude00", "a\nb"]') == ["true", "1.10", "1e3", None, "😀", "a\nb"]


def test_aliases_merges_and_tags():
    document = load("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\nd: !Ref name")
    assert document["c"] == {"x": "3", "y": "1", "z": "2"}
    assert document["d"] == {"!Ref": "name"}


REFUSED = {
    "repeated key": ("a: 1\na: 2", "line 2: The key “a” is given twice"),
    "repeated json key": ('{"a": 1,\n"a": 2}', "line 2: The key “a” is given twice"),
    "two documents": ("a: 1\n---\nb: 2", "several YAML documents"),
    "unknown alias": ("a: *b", "names no earlier anchor"),
    "alias to itself": ("a: &a [*a]", "names no earlier anchor"),
    "alias bomb": (
        "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
        "limit of 3,000,000 values",
    ),
    "deep by aliases": ("a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200)), "100 levels"),
    "deep": ("[" * 101 + "1" + "]" * 101, "100 levels"),
    "very deep": ("[" * 100_000, "nest"),
    "json comment": ('{\n// note\n"a": 1}', "line 2: JSON has no comments"),
    "tab": ("a:\n\tb: 1", "line 2: .*not tabs"),
    "no-break space in a lone entry": ("a:\n  value:\xa0b", "no-break space"),
    "no-break space in a list": ("a:\n  -\xa0b\n  -\xa0c", "no-break space"),
    "no-break space": ("a:\xa0b\nc: d", "no-break space"),
    "half a surrogate": ('"\\ud83d"', "not valid YAML or JSON"),
    "control character": ("a: \x00", "control characters"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_their_cause(case):
    text, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause):
        load(text)
