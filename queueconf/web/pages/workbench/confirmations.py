"""Asks before a save replaces a text that its form did not show."""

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

MOST_TEXTS = 10
LONGEST_TEXT = 300


def ask_before_replacing(content: EvaluatedSpec, edits: Sequence[Edit], shown: Container[str] = ()) -> None:
    """`shown` holds the subjects, as core.wording has them, whose present text is in the form."""
    try:
        after, _ = prepare_user_edits(content.scheduler, content.spec, edits)
    except InputError:
        return  # Saving refuses it, and knows better why: the page may be stale.
    differences = spec_differences(content.spec, after)
    _confirm_replacing([each for each in differences if each.before is not None and each.subject not in shown])


def ask_before_removing_expressions(content: EvaluatedSpec, edits: Sequence[Edit]) -> None:
    """For a button beside the values that it changes. Those do not show that they are worked out."""
    differences = spec_differences(content.spec, apply_edits(content.spec, edits))
    kept = {each.after for each in differences}
    _confirm_replacing([each for each in differences if has_expression(each.before or "") and each.before not in kept])


def _confirm_replacing(replaced: Sequence[SpecDifference]) -> None:
    if not replaced:
        return
    # By the text and the key that holds it. Expressions come first, since they are the hardest to write again.
    alike: dict[tuple[str | None, str], list[SpecDifference]] = {}
    for each in sorted(replaced, key=lambda each: not has_expression(each.before or "")):
        name = each.address.name if each.address and each.queue else each.subject
        alike.setdefault((each.before, name), []).append(each)
    groups = list(alike.values())
    told = [_describe_group(group) for group in groups[:MOST_TEXTS]]
    if others := sum(map(len, groups[MOST_TEXTS:])):
        told.append(f"and {format_count(others, 'other value')}")
    verb = "Remove" if all(each.after is None for each in replaced) else "Replace"
    confirm(f"{verb} {format_count(len(replaced), 'value')}?", f"This {verb.lower()}s {'; '.join(told)}.", button=verb)


def _describe_group(alike: Sequence[SpecDifference]) -> str:
    first, *others = alike
    places = format_list([first.subject, *(each.queue for each in others)])
    return f"“{Truncator(first.before or '').chars(LONGEST_TEXT)}” in {places}"
