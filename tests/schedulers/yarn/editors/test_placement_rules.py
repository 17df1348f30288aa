"""Editing placement rules: what is written, what is kept as it was, and what is refused."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queueconf.core.edits import apply_edits
from queueconf.core.spec.model import Layer, Site
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.yarn.editors.placement.form_fields import Clauses, RuleAction, RuleSubject
from tests.web.samples import KEYS, spec_of, xml

PREFIX = "yarn.scheduler.capacity."
APP_NAME = "yarn.scheduler.queue-placement-rules.app-name"
BARE = spec_of(xml(keys={key: value for key, value in KEYS.items() if key != "queue-mappings"}))
YARN = scheduler_for(BARE)
EDITOR = YARN.editors.rules
LAYER = Layer(name="site", values={"bot": "etl-bot", "all": "%user", "no": "false", "two": ["u:a:etl", "u:b:etl"]})
REJECT = '{"type": "user", "matches": "x", "policy": "reject"}'


def legacy(text, **fields):
    return BARE.model_copy(update={"settings": {"queue-mappings": text}, "layers": (LAYER,), **fields})


def modern(text):
    return legacy("", settings={"mapping-rule-format": "json", "mapping-rule-json": text})


def book(spec):
    return EDITOR.read(YARN.resolve(spec))


def after(spec, action, *arguments):
    return apply_edits(spec, getattr(EDITOR, action)(YARN.resolve(spec), *arguments).edits)


def changed(spec, position, **fields):
    return after(spec, "put", position, Clauses(**vars(book(spec).entries[position].clauses) | fields))


def test_the_first_rule_is_json_where_there_is_json():
    rule = Clauses(RuleSubject.ANYONE, queue="root.users.%user")
    settings = after(BARE, "put", None, rule).settings
    assert settings["mapping-rule-format"] == "json"
    assert json.loads(settings["mapping-rule-json"]) == {
        "rules": [{"type": "user", "matches": "*", "policy": "user", "parentQueue": "root.users"}]
    }
    old = BARE.model_copy(update={"version": "3.3"})
    assert after(old, "put", None, rule).settings == {"queue-mappings": "u:%user:root.users.%user"}


def test_the_first_rule_does_not_wake_unused_json_rules():
    spec = legacy("", settings={"mapping-rule-json": f'{{"rules": [{REJECT}]}}'})
    added = after(spec, "put", None, Clauses(name="a", queue="etl"))
    assert added.settings == spec.settings | {"queue-mappings": "u:a:etl"}


def test_an_edit_keeps_every_other_character():
    first = '{ "note":[1.10,{"a":"}"}], "type":"user","matches":"{{ bot | default("x") }}",\n "policy":"reject" }'
    second = '{"policy": "custom", "customPlacement": "${a}.%user", "create": "FALSE", "type": "group", "matches": 7}'
    text = f' {{"by": "ops", "rules" : [\n\t{first} ,\n\t{second}\n]}} trailing'
    spec = modern(text)
    assert book(spec).entries[0].clauses.name == '{{ bot | default("x") }}'
    assert "etl-bot" in book(spec).entries[0].sentences[0].text
    assert changed(spec, 0) == changed(spec, 1) == spec
    assert changed(spec, 0, who=RuleSubject.GROUP).settings["mapping-rule-json"] == text.replace('"user"', '"group"')
    assert changed(spec, 1, name="g").settings["mapping-rule-json"] == text.replace(": 7", ': "g"')
    assert after(spec, "move", 0, 1) == modern(f' {{"by": "ops", "rules" : [\n\t{second} ,\n\t{first}\n]}} trailing')


@given(st.text('a1 "\\\n\t,:}]$%*é😀<', min_size=2).filter(str.strip))
def test_any_name_stays_text_in_json(name):
    spec = after(BARE, "put", None, Clauses(RuleSubject.GROUP, name, RuleAction.REJECT))
    assert json.loads(spec.settings["mapping-rule-json"])["rules"][0]["matches"] == name
    assert book(spec).entries[0].clauses.name == name


@pytest.mark.parametrize("text", ['{"rules": [\n  %s\n]}', '{"rules": [ %s]}'])
def test_an_emptied_list_takes_rules_again(text):
    spec = after(after(modern(text % REJECT), "remove", 0), "put", None, Clauses(name="x", then=RuleAction.REJECT))
    assert json.loads(spec.settings["mapping-rule-json"]) == json.loads(text % REJECT)


def test_an_expression_for_several_rules_moves_as_one():
    spec = legacy("{{ two | join(',') }},\n  u:{{ bot }}:etl, u:a:etl")
    several, one, repeat = book(spec).entries
    assert ([each.number for each in several.sentences], several.clauses) == ([1, 2], None)
    assert (one.sentences[0].number, one.clauses.name, repeat.sentences) == (3, "{{ bot }}", [])
    assert after(spec, "move", 1, -1) == legacy("u:{{ bot }}:etl,\n  {{ two | join(',') }}, u:a:etl")


def test_an_expression_outside_quotes_is_edited_as_text():
    spec = modern('{"rules": [{"type": "user", "matches": "*", "policy": "user", "create": {{ no }}}]}')
    [entry] = book(spec).entries
    assert entry.clauses is None
    assert "if it exists" in entry.sentences[0].text
    with pytest.raises(InputError, match="only as text"):
        after(spec, "put", 0, Clauses(name="a", queue="etl"))


@pytest.mark.parametrize(
    ("spec", "repair"),
    [
        (legacy("u:a"), "u:a:etl"),
        (modern('{"rules": [{"type": "usr"}]}'), REJECT),
        (modern('{"rules": [null]}'), REJECT),
        (modern('{"rules": [{]}'), f'{{"rules": [{REJECT}]}}'),
        (modern("[" * 5000), f'{{"rules": [{REJECT}]}}'),
    ],
)
def test_what_is_unreadable_shows_and_can_be_repaired_or_removed(spec, repair):
    [entry] = book(spec).entries
    assert [note.kind for note in entry.sentences[0].notes] == ["error"]
    with pytest.raises(InputError):
        after(spec, "put", 0, "still wrong")
    assert YARN.resolve(after(spec, "put", 0, repair)).errors() == []
    assert book(after(spec, "remove", 0)).entries == []


@pytest.mark.parametrize(
    ("version", "rule", "reason"),
    [
        ("3.4", Clauses(name="a,b", queue="etl"), "comma"),
        ("3.4", Clauses(name="a", queue="x:etl"), "colon"),
        ("3.4", Clauses(name="{{ 'a:etl,u:b' }}", queue="etl"), "not be one rule"),
        ("3.4", Clauses(name="{{ nothing }}", queue="etl"), "nothing"),
        ("3.4", Clauses(name="*", queue="etl"), "no wildcards"),
        ("3.4", Clauses(name="z", queue="etl"), "already"),
        ("3.4", Clauses(name="a", queue="root.users.u_%user"), "would not fill in %user"),
        ("3.4", Clauses(name="a", then=RuleAction.REJECT), "cannot be written"),
        ("3.3", Clauses(name="a", queue="root.users.%user"), "would not fill in %user"),
        ("3.3", Clauses(RuleSubject.APPLICATION, "a", queue="etl"), "cannot be written"),
    ],
)
def test_what_a_legacy_rule_cannot_say_is_refused(version, rule, reason):
    with pytest.raises(InputError, match=reason):
        after(legacy("u:z:etl", version=version), "put", None, rule)


def test_a_rule_goes_to_its_number_and_to_its_own_list():
    spec = legacy("u:a:etl,u:b:etl,u:c:etl")
    assert after(spec, "put", 0, book(spec).entries[0].clauses, 3) == legacy("u:b:etl,u:c:etl,u:a:etl")
    assert after(spec, "put", 2, book(spec).entries[2].clauses, 2) == legacy("u:a:etl,u:c:etl,u:b:etl")
    assert changed(spec, 1, who=RuleSubject.APPLICATION) == legacy("u:a:etl,u:c:etl", other={APP_NAME: "b:etl"})


def test_each_rule_has_its_own_findings():
    notes = [each.sentences[0].notes for each in book(legacy("u:a:nowhere,u:%user:etl,u:b:etl,g:c:etl")).entries]
    assert [[note.kind for note in each] for each in notes] == [["error"], [], ["warning"], ["warning"]]


def test_the_sites_rules_are_shown_and_do_not_come_back():
    spec = legacy("", settings={}, site=Site(set={PREFIX + "queue-mappings": "u:a:etl"}))
    with pytest.raises(InputError, match=r"yarn-site\.xml"):
        after(spec, "remove", 0)
    assert len(book(spec).entries) == 1
    assert YARN.resolve(after(after(spec, "inline"), "remove", 0)).rules.rules == []


def test_conversion_keeps_expressions_and_variables():
    spec = after(legacy('u:{{ bot | default("a:b") }}:${parent}.%user', other={"parent": "root.users"}), "convert")
    assert '"matches": "{{ bot | default("a:b") }}"' in spec.settings["mapping-rule-json"]
    assert '"parentQueue": "${parent}"' in spec.settings["mapping-rule-json"]
    assert "queue-mappings" not in spec.settings


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        (legacy("u:*:etl"), "means everyone"),
        (legacy("g:*:etl"), "is refused"),
        (legacy("u:a"), "Repair or remove"),
        (legacy("u:{{ all }}:etl"), "would change its meaning"),
        (legacy("{{ two | join(',') }}"), "more than a name"),
        (legacy("u:a:etl", version="3.3"), "no JSON rules"),
        (legacy("u:a:etl", site=Site(final=(PREFIX + "mapping-rule-format",))), "final"),
        (legacy("", settings={"queue-mappings": "u:a:etl", "mapping-rule-json": "{}"}), "would be lost"),
    ],
)
def test_conversion_is_refused_with_the_reason(spec, reason):
    with pytest.raises(InputError, match=reason):
        after(spec, "convert")
