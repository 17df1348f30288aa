"""No secret is stored, whether it comes in an edit, a queues.yaml, a scheduler's file or a Salt pillar."""

import pytest

from queueconf.core.edits import AddLayer, SetPresetValue, SetValue, SetVariable, Waive, apply_edits
from queueconf.core.secrets.secret_search import refuse_new_secrets
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Address, Section, Waiver
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.secret_text import REDACTED
from queueconf.core.variables.layers import Variables
from queueconf.integrations.salt.import_context import PillarOptions
from queueconf.integrations.salt.importing import read_pillar
from queueconf.integrations.salt.tree import open_tree
from queueconf.schedulers.importing import import_notices, import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, SCHEDULERS

URL = "ldap://a:hunter2@b"
TYPED = [
    SetVariable(layer="x", path=("grid", "db_pass"), value="hunter2"),
    SetVariable(layer="x", path=("grid",), value=[{"url": URL}]),
    SetVariable(layer="x", path=("dbs",), value=[{"password": "x"}]),
    SetVariable(layer="x", path=("db", "password"), value="x"),
    SetVariable(layer="x", path=(URL, "port"), value="1"),
    SetPresetValue(preset="p", name="owner", value=URL),
    Waive(waiver=Waiver(code="c", reason=f"See {URL}")),
]


def written_with(name, value):
    edits = [AddLayer(layer="x"), SetVariable(layer="x", path=("grid", name), value=value)]
    spec = apply_edits(DEFAULT_SCHEDULER.example(), edits)
    return spec, [InputFile("queues.yaml", specfile.dump(spec))]


def pillar_of(**files):
    named = [InputFile(name.replace("_", "."), text.encode()) for name, text in files.items()]
    return read_pillar(open_tree(named), PillarOptions("", None))


@pytest.mark.parametrize("name", SCHEDULERS)
def test_no_scheduler_takes_an_edit_with_a_secret(name):
    spec = SCHEDULERS[name].example()
    for edit in TYPED:
        with pytest.raises(InputError, match="nothing was stored") as refusal:
            refuse_new_secrets(SCHEDULERS[name], spec, [edit])
        assert "hunter2" not in str(refusal.value)


def test_what_could_be_stored_still_opens_whole_with_a_warning():
    spec, files = written_with("db_pass", "hunter2")
    assert import_spec(files) == spec
    (notice,) = import_notices(files, spec)
    assert "grid.db_pass" in notice
    assert "hunter2" not in notice


def test_what_could_never_be_stored_is_refused_unless_its_value_is_left_out():
    with pytest.raises(InputError, match=r"token in grid\.db_password"):
        import_spec(written_with("db_password", "hunter2")[1])
    spec, files = written_with("db_password", REDACTED)
    assert (import_spec(files), import_notices(files, spec)) == (spec, [])


def test_the_default_of_an_include_brings_no_secret():
    pillar = pillar_of(a_sls="include:\n- b: {defaults: {db_pass: hunter2}}", b_sls="line: x{{ db_pass }}")
    assert "hunter2" not in repr(pillar)
    assert pillar.layers[0].values == {"line": REDACTED}


def test_a_key_that_is_an_expression_is_judged_by_its_result():
    pillar = pillar_of(a_sls="app:\n  {{ 'db_' ~ 'pass' }}: hunter2", b_sls="line: x{{ pillar.app.db_pass }}")
    assert [each.values for each in pillar.layers] == [{"app": {"db_pass": REDACTED}}, {"line": REDACTED}]
    assert "hunter2" not in repr(pillar)


def test_grid_engine_masks_a_comment_and_refuses_a_value():
    files = [InputFile("hosts", b"# root password: hunter2\ngroup_name @a\nhostlist n1\n")]
    spec = import_spec(files)
    assert spec.files[0].text == f"# root password: {REDACTED}\ngroup_name @a\nhostlist n1\n"
    assert "a comment in hosts" in import_notices(files, spec)[0]
    with pytest.raises(InputError, match="line 2: There seems to be a password"):
        import_spec([InputFile("q", b"qname a.q\nprolog /bin/x --password=hunter2\n")])


@pytest.mark.parametrize("section", [Section.OTHER, Section.SETTINGS, Section.SITE])
def test_a_typed_key_with_a_secrets_name_is_refused(section):
    edit = SetValue(at=Address(section=section, name="ldap.bindpw"), value="hunter2")
    with pytest.raises(InputError, match=r"token in ldap\.bindpw"):
        refuse_new_secrets(DEFAULT_SCHEDULER, DEFAULT_SCHEDULER.example(), [edit])


def test_a_pillar_loses_its_secrets_and_what_is_made_from_them_and_nothing_else():
    pillar = pillar_of(
        stack_cfg="a.yml\nb.yml",
        a_yml="app:\n  share: 40\n  db_pass: hunter2\n  url: ldap://plain\n  pw: {{ __salt__['x.y']('hunter2') }}\n",
        b_yml=f"app:\n  url: {URL}\n  line: x {{{{ stack.app.db_pass }}}}\n  on: {{bindpw: hunter2}}\n",
    )
    assert "hunter2" not in repr(pillar)
    assert [(each.file, each.line) for each in pillar.secrets] == [
        ("a.yml", 3),
        ("a.yml", 5),
        ("b.yml", 2),
        ("b.yml", 3),
        ("b.yml", 4),
    ]
    variables = Variables(pillar.layers)
    assert not [each for each in variables.definitions if each.error]
    assert variables.evaluate("{{ app.share }}").text == "40"
    # Neither the earlier layer's value nor a default passes for what Salt has.
    for source in ("app.url", "app.db_pass | default(1)", "salt['pillar.get']('app:line', 1)"):
        assert "left out as a secret" in variables.evaluate("{{ " + source + " }}").error
