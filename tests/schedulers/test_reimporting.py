"""Uploading files that were edited elsewhere gives edits of the spec that they came from."""

import re
from contextlib import suppress
from random import Random

import pytest

from queueconf.core import edits
from queueconf.core.edits import apply_edits
from queueconf.core.spec import specfile
from queueconf.core.spec.model import LiveQueue, QueueSpec, Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.reimporting import proposal_from_files
from queueconf.schedulers.yarn.keys import MAIN_FILE, PREFIX, SITE_FILE, native_values
from tests.core.changes.merge.samples import BASE, put, random_edits, scenario
from tests.corpus import corpus_files
from tests.schedulers.yarn.files.samples import (
    AWKWARD,
    TWO_QUEUES,
    YARN,
    exported,
    file,
    full,
    imported,
    imported_folder,
    lines,
    xml,
)

COMPOSED = Spec.from_input(
    {
        "format": 1,
        "scheduler": "yarn",
        "version": "3.3",
        "layers": [{"name": "site", "values": {"burst": "2"}}],
        "presets": {"fair": {"ordering-policy": "fair", "user-limit-factor": "{{ burst }}"}},
        "nodes": [{"resources": "memory-mb=1024,vcores=1"}],
        "site": {"set": {"yarn.acl.enable": "true", "yarn.admin.acl": "admin1"}},
        "queues": {
            "root": {},
            "root.etl": {"presets": ["fair"], "set": {"capacity": "{{ burst * 30 }}"}},
            "root.bi": {"presets": ["fair"], "set": {"capacity": "40", "ordering-policy": "fifo"}},
        },
        "waivers": [{"code": "zero-capacity", "reason": "Meant"}],
    }
)
NOTHING = ([], [], {})
RULES = full(TWO_QUEUES | {"mapping-rule-json-file": "/etc/hadoop/rules.json"})


def keys_in(files):
    return native_values(import_spec(files))


def export_of(spec):
    return [InputFile(name, data) for name, data in YARN.write(spec).items()]


def proposed(files, base):
    found, notes, _ = proposal_from_files(files, base)
    return apply_edits(base, found), " ".join(notes)


def edited(changes, base=COMPOSED):
    """None takes a key out."""
    values = keys_in(export_of(base)) | full(changes)
    return [file(xml({key: text for key, text in values.items() if text is not None}))]


def test_only_the_differences_are_taken():
    proposal = proposal_from_files([file(exported(COMPOSED).replace(b">40<", b">41<"))], COMPOSED)
    assert proposal == ([put("root.bi", "capacity", "41")], [], {})


def test_the_same_keys_in_a_form_that_is_not_kept_are_no_edit():
    values = dict(reversed(keys_in(export_of(COMPOSED)).items()))
    assert proposal_from_files([file(lines(values), "copy")], COMPOSED) == NOTHING


def test_a_list_of_queues_that_is_an_expression_stays():
    queues = {"root": QueueSpec(set={"queues": "{{ 'a' }}", "a.capacity": "100"})}
    base = COMPOSED.model_copy(update={"queues": queues})
    assert proposal_from_files(export_of(base), base) == NOTHING


def test_a_value_can_override_a_preset_or_replace_an_expression():
    spec, notes = proposed(edited({"root.etl.ordering-policy": "fifo", "root.etl.capacity": "{{ 1 }}"}), COMPOSED)
    assert spec.queues["root.etl"] == QueueSpec(
        presets=("fair",), set={"capacity": "{{ '{{' }} 1 }}", "ordering-policy": "fifo"}
    )
    assert re.search(r"override [^.]* fair for ordering-policy of root\.etl\.", notes)
    assert "replace an expression for capacity of root.etl." in notes


def test_a_value_that_comes_back_to_the_presets_is_no_longer_an_override():
    spec, notes = proposed(edited({"root.bi.ordering-policy": "fair"}), COMPOSED)
    assert (spec.queues["root.bi"], notes) == (QueueSpec(presets=("fair",), set={"capacity": "40"}), "")


def test_a_key_that_a_preset_gives_really_goes():
    spec, notes = proposed(edited({"root.etl.ordering-policy": None}), COMPOSED)
    assert spec.queues["root.etl"] == QueueSpec(
        set={"capacity": "{{ burst * 30 }}", "user-limit-factor": "{{ burst }}"}
    )
    assert (spec.queues["root.bi"], spec.presets) == (COMPOSED.queues["root.bi"], COMPOSED.presets)
    assert "taken off root.etl." in notes


def test_a_new_path_is_not_taken_for_a_move():
    renamed = exported(COMPOSED).replace(b".bi.", b".reports.").replace(b",bi", b",reports")
    spec, notes = proposed([file(renamed)], COMPOSED)
    assert (spec.presets_of("root.reports"), "do not follow: root.bi → root.reports." in notes) == ((), True)


def test_a_fragment_is_refused():
    with pytest.raises(InputError, match="would remove them all"):
        proposal_from_files([file(lines(full({"maximum-applications": "7"})))], COMPOSED)


def test_a_site_file_replaces_the_site_and_other_site_keys_go_on_top():
    given = {"yarn.acl.enable": "false"}
    assert proposed([file(xml(given), SITE_FILE)], COMPOSED)[0].site.set == given
    vendor = file(lines(keys_in(export_of(COMPOSED)) | given))
    assert proposed([vendor], COMPOSED)[0].site.set == COMPOSED.site.set | given


def test_a_queues_yaml_brings_everything_but_leaves_a_saved_reply():
    base = COMPOSED.model_copy(update={"live": (LiveQueue(path="root"),)})
    changed = [edits.SetVersion(version="3.4"), edits.SetPresetValue(preset="fair", name="priority", value="1")]
    changed.append(scenario("one"))
    text = specfile.dump(apply_edits(COMPOSED, changed))
    assert proposal_from_files([file(text, "edited.yaml")], base) == (changed, [], {})


def test_a_queues_yaml_brings_its_file_if_it_has_one():
    base, other = imported(AWKWARD), imported(AWKWARD.replace("raised", "lowered"))
    assert exported(proposed([file(specfile.dump(other), "queues.yaml")], base)[0]) == exported(other)
    bare = specfile.dump(other.model_copy(update={"files": ()}))
    assert proposal_from_files([file(bare, "queues.yaml")], base) == NOTHING


def test_a_vendors_document_with_a_file_of_rules_leaves_the_clusters_file():
    base = imported(xml(RULES, "<!-- Ours -->"))
    spec, _ = proposed([file(lines(RULES), "keys.properties"), file("{}", "rules.json")], base)
    assert YARN.write(spec) == YARN.write(base) | {"rules.json": b"{}"}


class TestSeveralFiles:
    MAIN = xml(full({"root.queues": "etl,bi"}), '<xi:include href="shares.xml"/>')
    SHARES = xml(full({"root.etl.capacity": "60", "root.bi.capacity": "40"}))

    @pytest.fixture
    def base(self):
        return imported_folder({MAIN_FILE: self.MAIN, "shares.xml": self.SHARES})

    def test_an_included_file_that_is_not_brought_keeps_its_keys(self, base):
        assert proposal_from_files([file(self.MAIN, "copy.xml")], base) == NOTHING

    def test_an_included_file_can_be_brought_alone(self, base):
        shares = file(self.SHARES.replace("60", "61"), "shares.xml")
        assert proposal_from_files([shares], base) == ([put("root.etl", "capacity", "61")], [], {})

    def test_an_included_file_keeps_its_comments(self, base):
        noted = f"{self.SHARES}<!-- By the board -->".encode()
        assert YARN.write(proposed([file(noted, "shares.xml")], base)[0]) == YARN.write(base) | {"shares.xml": noted}

    def test_an_unknown_include_is_named(self, base):
        assert "The keys in new.xml are left out" in proposed([file(self.MAIN.replace("shares", "new"))], base)[1]

    def test_a_file_of_rules_is_replaced_kept_or_removed(self):
        base = imported_folder({MAIN_FILE: xml(RULES), "rules.json": '{"rules": []}'})
        assert proposal_from_files([file(xml(RULES))], base) == NOTHING
        assert YARN.write(proposed([file("{}", "rules.json")], base)[0]) == YARN.write(base) | {"rules.json": b"{}"}
        assert list(YARN.write(proposed([file(xml(full(TWO_QUEUES)))], base)[0])) == [MAIN_FILE]

    def test_a_file_of_rules_can_join_a_spec_without_files(self):
        spec, _ = proposed([file(xml(RULES)), file("{}", "rules.json"), file("x", "other.txt")], COMPOSED)
        YARN.validate_spec(spec)
        assert list(YARN.write(spec)) == [MAIN_FILE, "rules.json"]


def test_any_file_is_exported_as_it_is_whatever_the_spec_was():
    for seed in range(150):
        random = Random(seed)
        start = random.choice([BASE, COMPOSED, imported(AWKWARD)])
        base = apply_edits(start, random_edits(random, start, 12))
        values = keys_in(export_of(apply_edits(base, random_edits(random, base))))
        # A file with no queues is refused.
        values.setdefault(f"{PREFIX}root.queues", "a")
        kept = {key: text for key, text in values.items() if key.endswith("root.queues") or random.random() < 0.85}
        files = [file(xml({key: text.replace("&", "&amp;") for key, text in kept.items()}))]
        spec, _ = proposed(files, base)
        YARN.validate_spec(spec)
        assert export_of(spec)[0].data == files[0].data, seed
        assert proposal_from_files(files, spec).edits == [], seed
        assert (spec.layers, spec.presets, spec.scenarios) == (base.layers, base.presets, base.scenarios), seed


@pytest.mark.parametrize("path", corpus_files("yarn"))
def test_the_export_has_exactly_the_keys_of_a_real_file(path):
    files, read = [InputFile(path.name, path.read_bytes())], None
    with suppress(InputError):
        read = import_spec(files)
    if read is None or not YARN.resolve(read).roots[0].children:
        with pytest.raises(InputError):
            proposal_from_files(files, COMPOSED)
        return
    assert proposal_from_files(files, read).edits == []
    for base in (COMPOSED, imported(AWKWARD)):
        spec, _ = proposed(files, base)
        assert keys_in(export_of(spec)) == native_values(read)
    assert keys_in(export_of(proposed(export_of(COMPOSED), read)[0])) == keys_in(export_of(COMPOSED))
