"""queueconf against recorded answers, which needs no Java, and the recordings against the real thing."""

from functools import cache

import pytest

from tests.oracle.yarn import recorded
from tests.oracle.yarn.compare import differences

CASES = [pytest.param(*each, id=f"{each[0]}: {each[1]}") for each in recorded.all_cases()]
answers = cache(recorded.read_answers)


@pytest.mark.parametrize(("topic", "name", "case"), CASES)
def test_we_agree_with_the_recording(topic, name, case):
    assert differences(case, answers(topic)[name], with_causes=True) == []


@pytest.mark.parametrize(("topic", "name", "case"), CASES)
def test_the_recording_is_what_hadoop_answers(resource_manager, topic, name, case):
    assert case.ask(resource_manager(case.version)) == answers(topic)[name]
