"""What resources add to SwarmKit's grammar, which tests/oracle/swarmkit compares with the real parser."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queueconf.core.resources.amounts import Resources
from queueconf.core.text.inputs import InputError

SPACE = st.text(" \t\r\n\x1c\xa0\u2028", max_size=2)
NAMES = st.text("aZ09_./-é队٣", min_size=1, max_size=8)


def test_each_device_counts_as_one():
    assert dict(Resources.parse("gpu=a,memory-mb=+08,gpu=b,ssd=3,fpga=0")) == {"gpu": 2, "memory-mb": 8, "ssd": 3}


@given(st.dictionaries(NAMES, st.integers(0, 10**15 - 1), min_size=1, max_size=4), st.data())
def test_plain_counts_may_have_any_white_space_between_their_parts(amounts, data):
    def spaced(word):
        return f"{data.draw(SPACE)}{word}{data.draw(SPACE)}"

    text = ",".join(f"{spaced(name)}={spaced(amount)}" for name, amount in amounts.items())
    assert Resources.parse(text) == Resources(amounts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("memory-mb=32G,vcores=1", "“memory-mb=32G” would name one device. Give a whole number of MiB"),
        ("memory-mb=1,vcores=1.5", "“vcores=1.5” would name one device"),
        (f"memory-mb={2**63}", "would name one device"),
        (f"ssd={10**15}", "limit of 15 digits"),
        ("vcores=1,vcores=2", "given twice"),
        ("memory-mb=32,768", "“768” is not a name"),
        ("gpu=\udcff", "U\\+DCFF"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        Resources.parse(text)
