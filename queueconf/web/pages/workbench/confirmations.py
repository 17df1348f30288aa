"""Asks the user before a save replaces a value that its form did not show."""

from collections.abc import Container, Sequence

from django.utils.text import Truncator

from queueconf.core.changes.readable_diff import SpecDifference, spec_differences
from queueconf.core.edits import Edit, apply_edits
from queueconf.core.protocols.capabilities import prepare_user_edits
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count, format_list
from queueconf.core.variables.expressions import has_expression
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.questions import confirm

MAX_QUOTED_VALUES = 10
MAX_QUOTE_LENGTH = 300


def ask_before_replacing(content: EvaluatedSpec, edits: Sequence[Edit], shown: Container[str] = ()) -> None:
    """`shown` names the values that the form does show, in the words of `core.edits.phrases`."""
    try:
        after, _ = prepare_user_edits(content.scheduler, content.spec, edits)
    except InputError:
        return  # Saving will refuse the edits too, and with a better reason if the page is stale.
    differences = spec_differences(content.spec, after)
    _confirm_replacing([diff for diff in differences if diff.before is not None and diff.subject not in shown])


def ask_before_removing_expressions(content: EvaluatedSpec, edits: Sequence[Edit]) -> None:
    """Is for a button next to the values that it changes, where the user sees an expression's result only."""
    differences = spec_differences(content.spec, apply_edits(content.spec, edits))
    kept = {diff.after for diff in differences}
    _confirm_replacing([diff for diff in differences if has_expression(diff.before or "") and diff.before not in kept])


def _confirm_replacing(replaced: Sequence[SpecDifference]) -> None:
    if not replaced:
        return
    # Queues with the same text in the same key are listed together. Expressions lead, as the hardest to write again.
    by_text_and_key: dict[tuple[str | None, str], list[SpecDifference]] = {}
    for diff in sorted(replaced, key=lambda diff: not has_expression(diff.before or "")):
        key = diff.address.name if diff.address and diff.queue else diff.subject
        by_text_and_key.setdefault((diff.before, key), []).append(diff)
    groups = list(by_text_and_key.values())
    parts = [_describe_group(*group) for group in groups[:MAX_QUOTED_VALUES]]
    if others := sum(map(len, groups[MAX_QUOTED_VALUES:])):
        parts.append(f"and {format_count(others, 'other value')}")
    verb = "Remove" if all(diff.after is None for diff in replaced) else "Replace"
    confirm(f"{verb} {format_count(len(replaced), 'value')}?", f"This {verb.lower()}s {'; '.join(parts)}.", button=verb)


def _describe_group(first: SpecDifference, *others: SpecDifference) -> str:
    places = format_list([first.subject, *(other.queue for other in others)])
    return f"“{Truncator(first.before or '').chars(MAX_QUOTE_LENGTH)}” in {places}"
