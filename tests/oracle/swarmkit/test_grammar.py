import json
import os
from collections import Counter

import pytest

from queueconf.core.resources.generic import parse_record, parse_terms, write_record
from queueconf.core.text.inputs import InputError
from tests.oracle.swarmkit.cases import AGREED, STRICTER, generated
from tests.oracle.swarmkit.swarmkit import RECORDING, ask, fresh_recording

RECORDED = json.loads(RECORDING.read_text())
COUNT = 300_000 if os.environ.get("QUEUECONF_ORACLES") == "full" else 10_000
# SwarmKit's reason for a refusal, and ours.
REASONS = {
    "incorrect term": "is not a name and",
    "multiple records": "is not a name and",
    "negative resource": "negative amount",
    "mixed discrete and named": "a number is a count",
    "unexpected '\\n'": "on one line",
    "parse error on line": "Quotes go around",
}


def ours(request):
    try:
        kinds = parse_record(request) if isinstance(request, str) else parse_terms(request)
    except InputError as error:
        return {"refusal": str(error)}
    return {"kinds": {kind: list(has) if isinstance(has, tuple) else has for kind, has in kinds.items()}}


def recorded(request):
    return next(answer for asked, answer in RECORDED if asked == request)


def is_a_slip(kinds):
    """Whether SwarmKit's own answer has something that docs/importing.md says is refused."""
    lists = [has for has in kinds.values() if isinstance(has, list)]
    words = [*kinds, *(each for ids in lists for each in ids)]
    repeats = any(len(set(ids)) < len(ids) for ids in lists)
    return repeats or any(not word or not word.isprintable() or {*"{};"} & {*word} for word in words)


@pytest.mark.parametrize("asked", AGREED, ids=ascii)
def test_the_answer_is_swarmkits(asked):
    theirs = recorded(asked)
    if "kinds" in theirs:
        assert ours(asked) == theirs
    else:
        [reason] = [words for mark, words in REASONS.items() if mark in theirs["refusal"]]
        assert ("old spelling" if ";" in asked else reason) in ours(asked)["refusal"]


@pytest.mark.parametrize(("asked", "words"), STRICTER, ids=ascii)
def test_a_slip_that_swarmkit_takes_is_refused(asked, words):
    assert is_a_slip(recorded(asked)["kinds"])
    assert words in ours(asked)["refusal"]


@pytest.mark.needs("go")
def test_the_recording_is_what_swarmkit_answers():
    assert fresh_recording() == RECORDED


@pytest.mark.needs("go")
def test_generated_inputs():
    requests, outcomes, taken = list(generated(COUNT)), Counter(), []
    for request, theirs in zip(requests, ask(requests), strict=True):
        outcome = "refused" if "refusal" in theirs else "slip" if is_a_slip(theirs["kinds"]) else "taken"
        outcomes[outcome] += 1
        if outcome == "taken":
            assert ours(request) == theirs, request
            taken.append(theirs)
        else:
            assert "refusal" in ours(request), request
    print(outcomes)
    assert min(outcomes["refused"], outcomes["taken"], outcomes["slip"] * 5) > COUNT / 5

    as_ours = [{k: tuple(has) if isinstance(has, list) else has for k, has in each["kinds"].items()} for each in taken]
    assert ask([write_record(kinds) for kinds in as_ours]) == taken
