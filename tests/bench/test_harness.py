"""Keeps the benchmark in step with the pages. It runs at a small size, and its ratios mean nothing."""

import pytest

from tests.bench import editing, trees, waiting


@pytest.mark.integration
@pytest.mark.parametrize("part", [editing, waiting], ids=lambda part: part.__name__)
def test_a_part_finds_what_it_waits_for(part):
    figures = list(part.figures(trees.JUST_LARGE))
    assert len(figures) == 4
    assert all(figure.measured > 0 for figure in figures)
