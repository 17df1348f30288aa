"""Previews a rule while it is typed, and a conversion of all rules to another format. Nothing here saves."""

from queueconf.core.edits import SetValue, UnsetValue, apply_edits
from queueconf.core.protocols.editors import require_editor
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.pages.configure.placement.forms import RuleForm


def rule_preview(content: EvaluatedSpec, form: RuleForm | None) -> dict[str, object]:
    """Returns the context of preview.html: the rule as the scheduler would read it, or why it cannot be saved."""
    if form is None or not form.is_valid():
        return {}
    try:
        step = form.step(content)
    except InputError as error:
        return {"refusal": str(error)}
    tree = content.scheduler.resolve(apply_edits(content.spec, step.edits))
    entries = require_editor(content.scheduler.editors.rules).read(tree).entries
    return {"previewed": next((entry for entry in entries if entry.position == step.position), None)}


def conversion_preview(content: EvaluatedSpec) -> dict[str, object]:
    """Returns the name, old text and new text of each key that a conversion changes, or why there can be none."""
    try:
        step = require_editor(content.scheduler.editors.rules).convert(content.tree)
    except InputError as error:
        return {"refusal": str(error)}
    keys = [
        (edit.at.name, content.spec.text_at(edit.at), edit.value if isinstance(edit, SetValue) else None)
        for edit in step.edits
        if isinstance(edit, SetValue | UnsetValue)
    ]
    return {"changed_keys": keys, "repeats": sum(1 for entry in content.rulebook.entries if not entry.sentences)}
