import jinja2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from queueconf.core.compose import Composition
from queueconf.core.edits import AddLayer, AddPreset, SetPresetValue, SetValue, SetVariable, apply_edits, prepare_all
from queueconf.core.spec.model import Address, Layer, Section
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.variables.expressions import escape_jinja
from queueconf.core.variables.layers import Variables
from queueconf.schedulers.registry import SCHEDULERS
from tests.schedulers.yarn.files.samples import TWO_QUEUES, exported, full, imported, xml

VALUES = {
    "n": "4",
    "version": "1.10",
    "limits": {"burst": "2", "ad-hoc": "3", "unset": None, "blank": ""},
    "yarn-limits": {"max-apps": "5"},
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
        ("${user.name} {%user} ${#list} }}\r\n", "${user.name} {%user} ${#list} }}\r\n"),
        ("{{ '{%' }} if %} {{ '{# x #}' }}", "{% if %} {# x #}"),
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
        ("{{ yarn-limits['max-apps'] }}", "is read as a minus. Write pillar['yarn-limits'] for it."),
        ("{{ limits.ad-hoc * 2 }}", "Write limits['ad-hoc'] for it."),
        ("{{ yarn_limits['max-apps'] }}", "Did you mean pillar['yarn-limits']['max-apps']?"),
        ("{{ ['9 lives'].cat }}", "write pillar['its name']"),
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
    assert evaluated(escape_jinja(text))[::2] == (text, "")


@pytest.mark.parametrize("key", ["plain", "yarn-limits", "9 lives", "a.b", "it's", "none", "not", "if", "é"])
def test_every_variable_has_a_spelling_that_reads_it(key):
    variables = Variables([Layer(name="site", values={key: {key: "7"}})])
    [variable] = variables.definitions
    assert variables.evaluate("{{ " + variable.spelling + " }}")[::2] == ("7", "")


STATEMENT = "{% if a > 1 %}ops{% endif %}"
ACL = Address(section=Section.QUEUE, queue="root.etl", name="acl_submit_applications")


@pytest.mark.parametrize("text", [STATEMENT, "{{ 1 }}{%if prod%}", "{%- set a = 1 -%}", "4 {# cores #}"])
@pytest.mark.parametrize("name", SCHEDULERS)
def test_a_statement_leaves_no_verdict_wherever_it_is_written_unless_it_is_escaped(name, text):
    scheduler = SCHEDULERS[name]
    spec = apply_edits(scheduler.empty(scheduler.default_version), [AddLayer(layer="x")])
    for written, doubts in ((text, 1), (escape_jinja(text), 0)):
        tree = scheduler.resolve(SetVariable(layer="x", path=("team",), value=[written]).apply(spec))
        assert [each.code for each in tree.findings() if each.prevents_verdict] == ["jinja-statement"] * doubts
        places = [SetValue(at=ACL, value=written), AddPreset(preset="ops")]
        places.append(SetPresetValue(preset="ops", name=ACL.name, value=written))
        assert len([*Composition(apply_edits(imported(xml(full(TWO_QUEUES))), places)).warnings()]) == 2 * doubts


@pytest.mark.parametrize(
    "edit",
    [
        SetValue(at=ACL, value=STATEMENT),
        SetVariable(layer="site", path=("teams",), value=["bi", STATEMENT]),
        SetPresetValue(preset="ops", name=ACL.name, value=STATEMENT),
    ],
)
def test_a_statement_that_is_typed_is_refused(edit):
    with pytest.raises(InputError, match=r"statements and comments.*write \{\{ '\{%' \}\}"):
        prepare_all(SCHEDULERS["yarn"].prepare, imported(xml(full(TWO_QUEUES))), [edit])


def test_a_statement_that_an_earlier_version_stored_unescaped_exports_the_same_bytes():
    pairs = full(TWO_QUEUES | {"root.etl.acl_submit_applications": STATEMENT + " {{ x }}"})
    spec = imported("".join(f"{key}={value}\n" for key, value in pairs.items()), "queues.properties")
    stored_earlier = SetValue(at=ACL, value=STATEMENT + " {{ '{{' }} x }}").apply(spec)
    assert not [*Composition(stored_earlier).errors(), *Composition(spec).warnings()]
    assert exported(stored_earlier) == exported(spec)
    assert b"{% endif %} {{ x }}" in exported(spec)


def test_a_statement_that_breaks_the_yaml_is_named():
    for text in ("team: {% if prod %}ops{% endif %}", "{% if prod %}\nteam: ops\n{% endif %}"):
        with pytest.raises(InputError, match="statements"):
            yamltext.load(InputFile("layer", text.encode()))


@given(st.lists(st.sampled_from([*"()[]|.,'~+-*/%: 019", "**", "n", "teams", "round", "d", "join", "1e99"])))
def test_no_expression_raises(parts):
    result = evaluated("{{ " + "".join(parts) + " }}")
    assert bool(result.error) == result.text.startswith("{{")
