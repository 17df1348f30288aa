import re

import pytest

from queueconf.core.spec.model import Layer
from queueconf.core.variables import expressions
from queueconf.core.variables.layers import Variables


def layered(*values):
    return Variables([Layer(name=f"layer{index}", values=each) for index, each in enumerate(values)])


def merged(*values):
    return {each.name: (each.value, each.layer) for each in layered(*values).merged()}


# As salt-call merges pillars by default.
@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ({"a": {"y": "3"}}, {"a.x": ("1", "layer0"), "a.y": ("3", "layer1")}),
        ({"a": {"y": ["3"]}}, {"a.x": ("1", "layer0"), "a.y": (["3"], "layer1")}),
        ({"a": {"x": None}}, {"a.x": (None, "layer1"), "a.y": (["1", "2"], "layer0")}),
        ({"a": {}}, {"a.x": ("1", "layer0"), "a.y": (["1", "2"], "layer0")}),
        ({"a": "5"}, {"a": ("5", "layer1")}),
        ({"a": {"x": {"z": "6"}, "y": {}}}, {"a.x.z": ("6", "layer1")}),
    ],
)
def test_mappings_merge_and_all_else_is_replaced(later, expected):
    assert merged({"a": {"x": "1", "y": ["1", "2"]}}, later) == expected


def test_a_reference_is_worked_out_in_its_own_layer_and_does_not_follow_an_override():
    variables = layered({"a": "1"}, {"a": "{{ a + 1 }}", "b": ["{{ a * 10 }}"]}, {"a": "7"})
    result = variables.evaluate("{{ a }} {{ b[0] }}")
    assert result.text == "7 10"
    assert [(each.name, each.layer) for each in result.reads[1].reads] == [("a", "layer0")]


@pytest.mark.parametrize(
    ("layers", "cause"),
    [
        ([{"a": "{{ b.c }}"}, {"b": {"c": "1"}}], "b.c is set in the later layer layer1."),
        ([{"a": "{{ b }}", "b": "1"}], "b is set in this same layer."),
        ([{"a": "{{ a }}"}], "a is set in this same layer."),
        ([{"a": "{{ nothing }}"}], "There is no variable nothing."),
    ],
)
def test_reading_a_later_or_unknown_variable_is_an_error_that_names_it(layers, cause):
    variables = layered(*layers)
    assert cause in variables.definitions[0].error
    assert re.search(r"reads a,.* error .* layer0", variables.evaluate("{{ a | default(1) }}").error)


def test_a_result_is_not_evaluated_again():
    assert layered({"a": "{{ '{{' }} b }}", "b": "1"}).evaluate("{{ a }}").text == "{{ b }}"


def test_each_layer_is_evaluated_once(monkeypatch):
    rendered, render = [], expressions.render
    monkeypatch.setattr(expressions, "render", lambda text, lookup: rendered.append(text) or render(text, lookup))
    assert merged({"a": "0"}, *[{"a": "{{ a + a - a + 1 }}"}] * 999) == {"a": ("999", "layer999")}
    assert len(rendered) == 999


def test_doubling_from_layer_to_layer_stops():
    variables = layered({"a": "xx"}, *[{"a": "{{ a ~ a }}"}] * 60)
    assert "100,000 characters" in next(each.error for each in variables.definitions if each.error)


def test_many_large_results_stop():
    variables = layered({"a": "x" * 90_000}, {f"b{n}": f"{n}{{{{ a }}}}" for n in range(1000)})
    assert "All expressions together" in variables.definitions[-1].error
