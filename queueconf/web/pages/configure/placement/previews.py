"""What a step would come to, before it is saved."""

from typing import Any

from queueconf.core.edits import SetValue, UnsetValue, apply_edits
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.rules import Rulebook, RuleEdits
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.pages.configure.placement.forms import RuleForm


def book_after(content: EvaluatedSpec, step: RuleEdits) -> Rulebook:
    return require_editor(content.scheduler.editors.rules).read(
        content.scheduler.resolve(apply_edits(content.spec, step.edits))
    )


def rule_preview(content: EvaluatedSpec, form: RuleForm | None) -> dict[str, Any]:
    if form is None or not form.is_valid():
        return {}
    try:
        step = form.step(content)
    except InputError as error:
        return {"why_not": str(error)}
    entries = book_after(content, step).entries
    return {"previewed": next((each for each in entries if each.position == step.position), None)}


def conversion_preview(content: EvaluatedSpec, book: Rulebook) -> dict[str, Any]:
    try:
        step = require_editor(content.scheduler.editors.rules).convert(content.tree)
    except InputError as error:
        return {"why_not": str(error)}
    values = [
        (each.at.name, content.spec.text_at(each.at), each.value if isinstance(each, SetValue) else None)
        for each in step.edits
        if isinstance(each, SetValue | UnsetValue)
    ]
    return {"values": values, "repeats": sum(not each.sentences for each in book.entries)}
