"""Finding the scheduler's keys in vendors' documents."""

import json

import pytest

from queueconf.core.text.inputs import InputError
from tests.schedulers.yarn.files.documents import DOCUMENTS, KEYS, OWN, SITE, as_text
from tests.schedulers.yarn.files.samples import (
    TWO_QUEUES,
    exported,
    full,
    imported,
    keys_of,
    lines,
    xml,
)


@pytest.mark.parametrize("form", DOCUMENTS)
def test_the_keys_are_found_whatever_the_form_and_the_name(form):
    spec = imported(as_text(DOCUMENTS[form]))
    assert keys_of(spec) == OWN
    assert spec.site.set == SITE
    assert "hunter2" not in spec.to_json()
    assert keys_of(imported(exported(spec))) == OWN


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("=ops ", "ops "),
        ("= ", " "),
        (" = ops", "ops"),
        (" =  staff", " staff"),
        ('=" staff"', " staff"),
        ("=a=b", "a=b"),
        (r"=u\:a\:etl", "u:a:etl"),
        ("=a,\\\n    b", "a,b"),
        ("=", None),
    ],
)
def test_a_value_in_key_value_text(written, value):
    spec = imported(lines(full(TWO_QUEUES)) + f"yarn.scheduler.capacity.root.bi.acl{written}\n")
    assert spec.queues["root.bi"].set.get("acl") == value


def test_numbers_keep_their_spelling_and_the_last_duplicate_wins():
    key = '"yarn.scheduler.capacity.root.capacity"'
    assert keys_of(imported(f"{{{key}: 1, {key}: 100.10}}")) == {"root.capacity": "100.10"}
    assert keys_of(imported(f"{key}: 1\n{key}: 010\n")) == {"root.capacity": "010"}


def test_scheduler_keys_meant_for_yarn_site_stay_there():
    site = full({"root.etl.capacity": "1"})
    spec = imported(as_text({"yarn-site": site, "capacity-scheduler": full(TWO_QUEUES)}))
    assert (keys_of(spec), spec.site.set) == (TWO_QUEUES, site)


def test_a_document_without_site_keys_leaves_the_site_unknown():
    assert imported(lines(KEYS)).site is None


REFUSED = {
    "two versions": (
        {"items": [{"properties": KEYS}, {"properties": KEYS | full({"root.bi.capacity": "1"})}]},
        "different sets .* “items › item 1 › properties” and under “items › item 2 › properties”",
    ),
    "two texts": (lines(KEYS) + lines(full({"root.queues": "x"})), "two configurations"),
    "two sites": ({"a": KEYS | SITE, "b": {"yarn.acl.enable": "false"}}, "yarn.acl.enable differs under “a”"),
    "reference": ("yarn.scheduler.capacity.root.queues: !Ref Queues", "root.queues is a list or a reference"),
    "conditional": ("%{ if big }\nyarn.scheduler.capacity.root.queues: a\n%{ endif }", "line 2: This key depends"),
    "wrapped line": (lines(full(TWO_QUEUES)) + "  ,more\n", "line 4: This line is not key=value"),
    "comment in a value": ("yarn.scheduler.capacity.root.queues=a  # ours", "line 1: .*comment"),
    "broken embedded xml": ({"conf": xml(KEYS)[:-30]}, "conf, line 6: This is not well-formed"),
    "control character": (full({"root.queues": "a\x1bb"}), r"U\+001B"),
    "utf-16": (lines(KEYS).encode("utf-16"), "Save the file as UTF-8"),
    "code fence": (f"```xml\n{xml(KEYS)}```", "code fence"),
    "http headers": ("HTTP/1.1 200 OK\n\n" + json.dumps(KEYS), "HTTP headers"),
    "error reply": ({"RemoteException": {"message": "no"}}, "an error that the ResourceManager answered"),
    "unrelated json": ({"name": "thing"}, "No key in this file starts with"),
    "picture": (b"\x89PNG\r\n\x1a\n\x00\xff", "No key in this file starts with"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_an_ambiguous_or_foreign_document_gets_its_cause(case):
    content, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause):
        imported(content if isinstance(content, bytes) else as_text(content))
