"""Serves the Placement page: the form of the open rule, its live preview, and the buttons that save at once."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from queueconf.core.edits import SetValue, UnsetValue, apply_edits
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.rules import RuleEdits, RulesEditor
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.common.refusals import Refused, Stale, refusal_as_message, refusal_on
from queueconf.web.pages.configure.placement.forms import RuleFieldsForm, RuleForm, RuleTextForm
from queueconf.web.pages.configure.placement.rows import RuleRow, mark_changes, rule_rows
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 100
MAX_RULES_WITHOUT_SEARCH = 10
# The value of the query parameter `rule` that opens an empty form.
NEW = "new"
# Says which button gets the focus after a save. In the URL, it would take the focus again after each undo.
FOCUS_SESSION_KEY = "placement-focus"


def placement(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope.for_form_page(request, name, at)
    here = Location.from_request(request, "rule", "as", "convert", "find", "page")
    content, editor = scope.content, require_editor(scope.scheduler.editors.rules)
    if request.method == "POST" and request.POST.get("form") not in ("clauses", "text"):
        return _handle_button(scope, editor, here)
    book, rows = content.rulebook, rule_rows(content.rulebook)
    removed = mark_changes(rows, book, scope.base.rulebook) if scope.base else []
    number = parse_whole_number(here["rule"])
    opened = next((row for row in rows if any(sentence.number == number for sentence in row.entry.sentences)), None)

    is_preview = request.method != "POST" and request.headers.get("HX-Target") == "rule-preview"
    data: QueryDict | None = request.GET if is_preview else request.POST or None
    if data and "of" in data:
        opened, data = _find_edited_rule(rows, opened, data)
        here.state["rule"] = str(opened.number if opened else NEW)
    form = _rule_form(scope, here, opened, data)
    queues = editor.suggest(content.tree, form.typed_queue) if isinstance(form, RuleFieldsForm) else ()
    if is_preview:
        context = {"queues": queues, **_rule_preview(content, form)}
        return scope.render("configure/placement/preview.html", context)
    if form and form.is_valid():
        with refusal_on(form):
            if request.POST.get("of") and not opened:
                raise Stale(
                    "This rule was changed or removed elsewhere, so nothing was saved. Saving again adds it anew."
                )
            _require_unchanged(scope)
            return _save(scope, form.step(content), "edit")
    if request.method == "POST" and form is None:
        messages.error(request, "The rules can no longer be edited here, so nothing was saved.")

    found = [row for row in rows if row is opened or row.mentions(here["find"])]
    context = {
        "here": here,
        "book": book,
        "base_book": scope.base.rulebook if scope.base else book,
        "page": Paginator(found, PER_PAGE).get_page(found.index(opened) // PER_PAGE + 1 if opened else here["page"]),
        "has_search": len(rows) > MAX_RULES_WITHOUT_SEARCH or here["find"],
        "removed": removed[:PER_PAGE],
        "more_removed": len(removed[PER_PAGE:]),
        "opened": opened,
        "form": form,
        "queues": queues,
        "previewed": form.entry if form and not form.is_bound else None,
        "focus": request.session.pop(FOCUS_SESSION_KEY, None),
        "conversion": _conversion_preview(content) if here["convert"] and book.converts_to else None,
    }
    return scope.render("configure/placement/placement.html", context, section="placement")


def _find_edited_rule(rows: list[RuleRow], opened: RuleRow | None, data: QueryDict) -> tuple[RuleRow | None, QueryDict]:
    """Finds the rule by the hash of its text in the field `of`, since another tab may have moved it.

    Also returns the form's data, in which an untouched rule number follows the rule to its new place.
    """
    if not data["of"]:
        return None, data
    edited = next((row for row in (opened, *rows) if row and row.identity == data["of"]), None)
    if edited and opened and edited is not opened and data.get("number") == str(opened.number):
        data = data.copy()
        data["number"] = str(edited.number)
    return edited, data


def _rule_form(scope: Scope, here: Location, opened: RuleRow | None, data: QueryDict | None) -> RuleForm | None:
    """A posted form comes back as it was typed, even if another tab has removed or changed its rule."""
    entry = opened.entry if opened and not opened.rule_list.locked else None
    if data is None and not (scope.can_edit and (entry or here["rule"] == NEW)):
        return None
    as_text = data.get("form") == "text" if data else entry and (here["as"] == "text" or not entry.clauses)
    if as_text:
        return RuleTextForm(data, entry)
    options = scope.content.rulebook.options
    return RuleFieldsForm(data, options, entry) if options else None


def _handle_button(scope: Scope, editor: RulesEditor, here: Location) -> HttpResponse:
    """Saves a step that needs no form. The button's value is the action, then a space and any argument."""
    tree = scope.content.tree
    action, _, argument = scope.request.POST.get("do", "").partition(" ")
    with refusal_as_message(scope.request):
        _require_unchanged(scope)
        match action:
            case "up" | "down":
                step = editor.move(tree, _position_of(scope, argument), -1 if action == "up" else 1)
                return _save(scope, step, action)
            case "remove":
                # The focus must not go to the next rule's Remove, where a second Enter would take that one too.
                return _save(scope, editor.remove(tree, _position_of(scope, argument)), "edit")
            case "override":
                change = saving.save(scope, editor.set_override(tree, argument == "on").edits)
                return redirect(change.page("placement").with_query(page=here["page"]))
            case "inline":
                return _save(scope, editor.inline(tree), "edit")
            case "convert":
                return _save(scope, editor.convert(tree), "edit")
        raise Refused("That can no longer be done here, so nothing was saved.")
    return redirect(str(here))


def _position_of(scope: Scope, reference: str) -> int:
    for row in rule_rows(scope.content.rulebook):
        if row.reference == reference:
            return row.entry.position
    raise Stale("That rule was moved or removed already, so nothing was saved.")


def _require_unchanged(scope: Scope) -> None:
    """After another edit a position may mean another rule, so this check comes before any other refusal."""
    if scope.request.POST.get("seen") != scope.content.digest:
        raise Stale("This has changed since you loaded the page, so nothing was saved. Look at the rules again.")


def _save(scope: Scope, step: RuleEdits, focus_button: str) -> HttpResponse:
    """Redirects to the page that now has the rule, with the focus on one of its buttons."""
    change = saving.save(scope, step.edits)
    positions = [entry.position for entry in change.content.rulebook.entries]
    position = min(step.position, len(positions) - 1)
    focus = {"position": position, "button": focus_button} if positions else {"button": "add"}
    scope.request.session[FOCUS_SESSION_KEY] = focus
    page = positions.index(position) // PER_PAGE + 1 if positions else 1
    return redirect(change.page("placement").with_query(page=str(page) if page > 1 else ""))


def _rule_preview(content: EvaluatedSpec, form: RuleForm | None) -> dict[str, object]:
    """Returns the context of preview.html: the rule as the scheduler would read it, or why it cannot be saved."""
    if form is None or not form.is_valid():
        return {}
    try:
        step = form.step(content)
    except InputError as error:
        return {"refusal": str(error)}
    tree = content.resolve_edited(apply_edits(content.spec, step.edits))
    entries = require_editor(content.scheduler.editors.rules).read(tree).entries
    return {"previewed": next((entry for entry in entries if entry.position == step.position), None)}


def _conversion_preview(content: EvaluatedSpec) -> dict[str, object]:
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
