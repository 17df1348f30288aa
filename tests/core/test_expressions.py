import jinja2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from queueconf.core.expressions import literal
from queueconf.core.layers import Variables
from queueconf.core.spec import Layer

VALUES = {
    "n": "4",
    "version": "1.10",
    "limits": {"burst": "2", "ad-hoc": "3", "unset": None, "blank": ""},
    "teams": ["bi", "etl"],
    "long": "x" * 60_000,
}


def evaluated(text):
    return Variables([Layer(name="site", values=VALUES)]).evaluate(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ limits.burst * 2 }}w", "4w"),
        ("{{ limits['ad-hoc'] }}", "3"),
        ("{{ version }}", "1.10"),
        ("{{ n / 2 }}", "2"),
        ("{{ 0.1 + 0.2 }}", "0.3"),
        ("{{ 100 / 3 }}", "33.333333333"),
        ("{{ (100 / 3 * 3) | int }} {{ (100 / 3 * 3) | round(0, 'floor') }} {{ 1 / 3 * 3 // 1 }}", "100 100 1"),
        ("{{ 1000 * 1000 }} {{ 0 * -1 }}", "1000000 0"),
        ("{{ (100 / 3) | round(2) }} {{ 2.5 | round }} {{ 2.1 | round(0, 'ceil') }}", "33.33 2 3"),
        ("{{ missing | default(n) }} {{ limits.missing.deeper | d('x') }} {{ n | default(missing) }}", "4 x 4"),
        ("{{ limits.unset | default('a', true) }}{{ limits.blank | default('b', true) }}", "ab"),
        (" {{ teams | join(',') | upper }}", " BI,ETL"),
        ("{{ teams[0] ~ '-' ~ teams[-1] ~ n }}", "bi-etl4"),
        ("{{ [n, 10, 9] | max }} {{ [n, 10] | min }} {{ -n | abs }}", "10 4 4"),
        ("${user.name} {% raw %} {# x #} }}\r\n", "${user.name} {% raw %} {# x #} }}\r\n"),
        ("${a.{{ n }}} {{ '}}' }}", "${a.4} }}"),
    ],
)
def test_an_expression_gives_text(text, expected):
    assert evaluated(text)[::2] == (expected, "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{{ limits.brust }}", "There is no variable limits.brust. Did you mean limits.burst?"),
        ("{{ n.__class__ }}", "There is no variable n.__class__"),
        ("{{ teams[2] }}", "There is no variable teams['2']"),
        ("{{ (missing + 1) | round }}", "There is no variable missing"),
        ("{{ n", "has no }}"),
        ("{{ n + }}", "is not an expression"),
        ("{{}}", "is not an expression"),
        ("{{ n / 0 }}", "divides by zero"),
        ("{{ n % 0 }}", "divides by zero"),
        ("{{ (-1) ** 0.5 }}", "whole exponent"),
        ("{{ 1.\uff15 }}", "digits 0 to 9"),
        ("{{ limits }}", "mapping"),
        ("{{ teams }}", "join"),
        ("{{ limits.unset }}", "null"),
        ("{{ n | shout }}", "no filter shout"),
        ("{{ n | int(1) }}", "no arguments"),
        ("{{ n | round(99) }}", "0 to 9 places"),
        ("{{ [] | min }}", "empty"),
        ("{{ range(9) }}", "takes only"),
        ("{{ 1 if n else 2 }}", "takes only"),
        (r"{{ '\x00' }}", "control character"),
        # Each of these hangs Jinja's sandbox, or fills its memory.
        ("{{ 9 ** (9 ** 9) }}", "19 digits"),
        ("{{ 1e400 }}", "19 digits"),
        ("{{ 'a' * 10 ** 10 }}", "not a number"),
        ("{{ [[1] * 1000] * 1000 }}", "A list"),
        ("{{ long ~ long }}", "100,000 characters"),
        ("{{ long }}{{ long }}", "100,000 characters"),
        ("{{ [1, 2, 3] | join(long) }}", "100,000 characters"),
        ("{{ " + "1+" * 400 + "1 }}", "50 levels"),
        ("{{ " + "(" * 450 + "1" + ")" * 450 + " }}", "too involved"),
        ("{{ " + "1+" * 20_000 + "1 }}", "within 1,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named_and_the_text_stays(text, cause):
    result = evaluated(text)
    assert cause in result.error
    assert result.text == text


def _combined(parts):
    return st.tuples(parts, st.sampled_from(["+", "-", "*", "//", "%"]), parts, st.booleans()).map(
        lambda x: ("({} {} {})" if x[3] else "{} {} {}").format(*x[:3])
    )


@given(st.recursive(st.integers(-20, 20).map(str) | st.just("n"), _combined, max_leaves=8))
def test_whole_numbers_come_out_as_in_jinja(source):
    text = "{{ " + source + " }}"
    try:
        expected = jinja2.Template(text).render(n=4)
    except ZeroDivisionError:
        assert "zero" in evaluated(text).error
    else:
        assert evaluated(text).text == expected


@given(st.text("{}'\"\\ $%#a\n", max_size=12))
def test_any_text_can_be_spelt_as_a_literal(text):
    assert evaluated(literal(text))[::2] == (text, "")


@given(st.lists(st.sampled_from([*"()[]|.,'~+-*/%: 019", "**", "n", "teams", "round", "d", "join", "1e99"])))
def test_no_expression_raises(parts):
    result = evaluated("{{ " + "".join(parts) + " }}")
    assert bool(result.error) == result.text.startswith("{{")
