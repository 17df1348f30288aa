"""What the database holds. The files and digests stand for stored content, so never regenerate them: add new ones."""

from collections.abc import Iterator
from typing import get_args

import pytest

from queueconf.core.edits import Edit, apply_edits, edits_from_json
from queueconf.core.spec import specfile
from queueconf.core.spec.document import Document
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputFile
from tests.core.stored import stored, stored_edits
from tests.schedulers.yarn.files.samples import imported

DIGESTS = {
    "spec-bare.json": "6dbeb60b484b964f4b231f07da6eea511d7b489aa97994503d50649f472d3186",
    "spec-composed.json": "c77744c7cc21714efc67e8b97d68dc76d17306f87b26271d93a978210f1ab750",
    "spec-empty.json": "ffb54489c8057cce240d0631163dfefcdd8c610324410919403ff872f0ab0b96",
    "spec-full.json": "d0331bf2b517655213d8991157516ae93316f0cd439634c31d32706c0dff13b9",
    "spec-nested.json": "bf8c4a147d837697cc8e7a6262df72d38687e20eb03c660fc3d623fb9db1ac5c",
    "spec-renamed.json": "811c2731f6264e290667a68f2b2207af75f49d8f0f852b239b4b0b861a3865e6",
    "spec-renamed-keys.json": "380670db43f1b8c5f071ec3f20e494b9d4b4b19e4521d6e2dfa0afd3d09b087c",
    "spec-salt.json": "910e22edc05cd2c60bbab6961d9cc5f967d086b1c4c58f8b8bfa9cb811fa600e",
    "spec-salt-full.json": "b9080313e31f339ab98000756c4161c4ceae7aa1530d24d5f26192beba00eeaa",
    "spec-scenarios.json": "8240f1fdf7f2e48563f32621d34cf78e83016b050eec658c71e0fb3877f80de7",
    "spec-usage.json": "248609ae2a81e6408fd90beaf471851165f4a98756ac09b9fca15f0062c3a23b",
    "spec-usage-empty.json": "e93676915533432eeef5ef5d61948ca5a27f8cc6d8167d3dc3258e19558b3c55",
    "spec-sources.json": "3baa106cc77834fe563ab486b8f9e4b22bc52fd8ecf24d148e579f4a6fce8022",
}
EDITED_DIGEST = "6b1d79acb9af14940ec1bb667b076c025d6100bc19b6f9ebaffb61a6bf109cfd"
# Of spec-NAME.json after edits-NAME.json.
LATER_EDITED_DIGESTS = {
    "composed": "431c6be445f78434e71822cf19c4a46a12c8af269de42de9c7e164bee9c8118d",
    "renamed": "380670db43f1b8c5f071ec3f20e494b9d4b4b19e4521d6e2dfa0afd3d09b087c",
    "salt": "b9080313e31f339ab98000756c4161c4ceae7aa1530d24d5f26192beba00eeaa",
    "scenarios": "05e10692d718889718c4e3f55c71320867a5ee33687e7af252f081140b7bb1f0",
    "usage": "6b2304911f66279ac0e14912e986c77a06cbf91efcaab5edac125b7fbe9ab3d9",
}
# Of spec-bare.json after edits-files.json.
WITH_FILES_DIGEST = "5772460cb5e1c726ba266d56975f568616de9aac329722d9fb34cc52e1192a20"
OPS = get_args(get_args(Edit)[0])


def documents_in(value) -> Iterator[Document]:
    if isinstance(value, Document):
        yield value
        value = dict(value)
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from documents_in(each)


def models_in(annotation) -> Iterator[type[Document]]:
    parts = get_args(annotation)
    if isinstance(annotation, type) and issubclass(annotation, Document):
        yield annotation
        parts = tuple(field.annotation for field in annotation.model_fields.values())
    for part in parts:
        yield from models_in(part)


def missing_from(fixtures, models):
    """Each field is wanted off its default, and at it if it has one. An op is never anything else."""
    wanted = {
        (model.__name__, name, at_default)
        for model in models
        for name, field in model.model_fields.items()
        for at_default in ([True] if name == "op" else [False] if field.is_required() else [False, True])
    }
    return wanted - {
        (type(each).__name__, name, value == type(each).model_fields[name].default)
        for each in documents_in(fixtures)
        for name, value in each
    }


@pytest.mark.parametrize("name", DIGESTS)
def test_a_stored_spec_keeps_its_bytes_and_digest(name):
    spec = Spec.from_json(stored(name))
    assert (spec.to_json(), spec.digest()) == (stored(name), DIGESTS[name])
    document = yamltext.load(InputFile(specfile.SPEC_FILE, specfile.dump(spec)))
    assert specfile.from_document(document, specfile.SPEC_FILE).digest() == DIGESTS[name]


def test_stored_edits_lead_to_the_same_digest():
    base = imported(stored(specfile.SPEC_FILE), specfile.SPEC_FILE)
    assert apply_edits(base, edits_from_json(stored("edits.json"))).digest() == EDITED_DIGEST
    for name, digest in LATER_EDITED_DIGESTS.items():
        edits = edits_from_json(stored(f"edits-{name}.json"))
        assert apply_edits(Spec.from_json(stored(f"spec-{name}.json")), edits).digest() == digest
    bare = Spec.from_json(stored("spec-bare.json"))
    assert apply_edits(bare, edits_from_json(stored("edits-files.json"))).digest() == WITH_FILES_DIGEST


def test_the_specs_have_every_field_at_and_off_its_default():
    assert missing_from([Spec.from_json(stored(name)) for name in DIGESTS], models_in(Spec)) == set()


def test_the_edits_have_every_op_field_and_section():
    edits = stored_edits()
    assert missing_from(edits, [*OPS, Address]) == set()
    assert {each.section for each in documents_in(edits) if isinstance(each, Address)} == set(Section)
