from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.rules import Rulebook, RuleEdits
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.common.refusals import Refused, Stale, refusal_as_message, refusal_on
from queueconf.web.pages.configure.placement import previews
from queueconf.web.pages.configure.placement.forms import RuleFieldsForm, RuleForm, RuleTextForm
from queueconf.web.pages.configure.placement.rows import RuleRow, compare_with_base
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 100
MOST_WITHOUT_SEARCH = 10
NEW = "new"
# Which button has the focus after a step. In the address, it would take the focus again after each undo.
FOCUS_SESSION_KEY = "placement-focus"


def placement(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    here = Location.from_request(request, "rule", "as", "convert", "find", "page")
    content, editor = scope.content, require_editor(scope.content.scheduler.editors.rules)
    if request.method == "POST" and request.POST.get("form") not in ("clauses", "text"):
        return _handle_button(request, scope, here)

    book, base = content.rulebook, scope.base.rulebook if scope.base else None
    rows, removed = compare_with_base(book, base)
    wanted = parse_whole_number(here["rule"])
    opened = next((row for row in rows if any(each.number == wanted for each in row.entry.sentences)), None)
    is_preview = request.method != "POST" and request.headers.get("HX-Target") == "rule-preview"
    data: QueryDict | None = request.GET if is_preview else request.POST or None
    if data and "of" in data:
        opened, data = _find_edited_rule(rows, opened, data)
        here.state["rule"] = str(opened.number if opened else NEW)
    form = _rule_form(scope, here, book, opened, data)
    queues = editor.suggest(content.tree, form.typed_queue) if isinstance(form, RuleFieldsForm) else ()
    if is_preview:
        return render(
            request, "configure/placement/preview.html", {"queues": queues, **previews.rule_preview(content, form)}
        )
    if form and form.is_valid():
        with refusal_on(form):
            if request.POST.get("of") and not opened:
                raise Stale(
                    "This rule was changed or removed elsewhere, so nothing was saved. Saving again adds it anew."
                )
            _require_unchanged(request, scope)
            return _save(request, scope, form.step(content), "edit")

    if request.method == "POST" and form is None:
        messages.error(request, "The rules can no longer be edited here, so nothing was saved.")

    found = [row for row in rows if row is opened or row.mentions(here["find"])]
    pages = Paginator(found, PER_PAGE)
    context = {
        "section": "placement",
        "visit": scope,
        "scope": scope,
        "here": here,
        "book": book,
        "base": base,
        "page": pages.get_page(found.index(opened) // PER_PAGE + 1 if opened else here["page"]),
        "can_find": len(rows) > MOST_WITHOUT_SEARCH or here["find"],
        "removed": removed[:PER_PAGE],
        "more_removed": len(removed[PER_PAGE:]),
        "opened": opened,
        "form": form,
        "queues": queues,
        "previewed": form.entry if form and not form.is_bound else None,
        "focus": request.session.pop(FOCUS_SESSION_KEY, None),
        "conversion": previews.conversion_preview(content, book) if here["convert"] and book.converts_to else None,
    }
    return render_form(request, "configure/placement/placement.html", context)


def _find_edited_rule(rows: list[RuleRow], opened: RuleRow | None, data: QueryDict) -> tuple[RuleRow | None, QueryDict]:
    """The form names its rule by its text, since another tab may have moved it."""
    if not data["of"]:
        return None, data
    same = next((row for row in (opened, *rows) if row and row.identity == data["of"]), None)
    if same and same is not opened and opened and data.get("number") == str(opened.number):
        data = data.copy()
        data["number"] = str(same.number)
    return same, data


def _rule_form(
    scope: Scope, here: Location, book: Rulebook, opened: RuleRow | None, data: QueryDict | None
) -> RuleForm | None:
    """What was typed comes back even if its rule has gone or changed in another tab."""
    entry = opened.entry if opened and not opened.list.locked else None
    if data is None and not (scope.can_edit and (entry or here["rule"] == NEW)):
        return None
    as_text = data.get("form") == "text" if data else entry and (here["as"] == "text" or not entry.clauses)
    if as_text:
        return RuleTextForm(data, entry)
    return RuleFieldsForm(data, book.options, entry) if book.options else None


def _handle_button(request: HttpRequest, scope: Scope, here: Location) -> HttpResponse:
    """The steps that are one button each."""
    editor, tree = require_editor(scope.content.scheduler.editors.rules), scope.content.tree
    action, _, subject = request.POST.get("do", "").partition(" ")
    with refusal_as_message(request):
        _require_unchanged(request, scope)
        match action:
            case "up" | "down":
                step = editor.move(tree, _position_of(scope, subject), -1 if action == "up" else 1)
                return _save(request, scope, step, action)
            case "remove":
                # Not the next rule's own Remove, where a second Enter would take that one too.
                return _save(request, scope, editor.remove(tree, _position_of(scope, subject)), "edit")
            case "override":
                return _save(request, scope, editor.set_override(tree, subject == "on"), page=here["page"])
            case "inline":
                return _save(request, scope, editor.inline(tree), "edit")
            case "convert":
                return _save(request, scope, editor.convert(tree), "edit")
        raise Refused("That can no longer be done here, so nothing was saved.")
    return redirect(str(here))


def _position_of(scope: Scope, reference: str) -> int:
    rows, _ = compare_with_base(scope.content.rulebook, None)
    for row in rows:
        if row.reference == reference:
            return row.entry.position
    raise Stale("That rule was moved or removed already, so nothing was saved.")


def _require_unchanged(request: HttpRequest, scope: Scope) -> None:
    """A position means another rule in other content, so this comes before any other refusal."""
    if request.POST.get("seen") != scope.content.digest:
        raise Stale("This has changed since you loaded the page, so nothing was saved. Look at the rules again.")


def _save(request: HttpRequest, scope: Scope, step: RuleEdits, button: str = "", *, page: str = "") -> HttpResponse:
    change = saving.save(scope, step.edits, seen=request.POST.get("seen", ""))
    if button:
        positions = [each.position for each in change.content.rulebook.entries]
        position = min(step.position, len(positions) - 1)
        request.session[FOCUS_SESSION_KEY] = (
            {"position": position, "button": button} if positions else {"button": "add"}
        )
        index = positions.index(position) if positions else 0
        page = str(index // PER_PAGE + 1) if index >= PER_PAGE else ""
    return redirect(change.page("placement").with_query(page=page))
