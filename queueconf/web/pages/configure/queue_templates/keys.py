"""The table of a template's keys, or of a parent's limits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from queueconf.core.protocols.editors.templates import Key
from queueconf.web.pages.configure.queue_templates.scope import TemplatesScope
from queueconf.web.pages.workbench.table import Row


@dataclass(frozen=True)
class KeyRow:
    key: Key
    row: Row


def key_rows(scope: TemplatesScope, keys: Sequence[Key], old: Sequence[Key], offered: Sequence[Key]) -> list[KeyRow]:
    """Has those that the draft cleared, and the one that is being added."""
    here, then = scope.here, {each.field.name: each for each in old}
    shown = {each.field.name: each for each in keys}
    for each in [*(each for each in offered if each.field.name == here["key"]), *old]:
        shown.setdefault(each.field.name, replace(each, text=None, origin=None))
    rows = []
    for name, key in shown.items():
        before = then[name].text if name in then else None
        row = Row(key.field, None, key.address, scope.content.spec.text_at(key.address), before != key.text, before)
        row.edited = scope.base is not None and scope.text_on_base(key.address) != row.authored
        row.is_open = name == here["key"]
        row.url = here.to(key="" if row.is_open else name, open="")
        rows.append(KeyRow(key, row))
    return rows
