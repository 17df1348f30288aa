"""The table of a template's keys, or of a parent's limits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from queueconf.core.protocols.editors.templates import TemplateKey
from queueconf.web.pages.configure.queue_templates.scope import TemplatesScope
from queueconf.web.pages.workbench.value_table import ValueRow


@dataclass(frozen=True)
class KeyRow:
    key: TemplateKey
    row: ValueRow


def key_rows(
    scope: TemplatesScope, keys: Sequence[TemplateKey], old: Sequence[TemplateKey], offered: Sequence[TemplateKey]
) -> list[KeyRow]:
    """Has those that the draft cleared, and the one that is being added."""
    here, then = scope.here, {each.field.name: each for each in old}
    shown = {each.field.name: each for each in keys}
    for each in [*(each for each in offered if each.field.name == here["key"]), *old]:
        shown.setdefault(each.field.name, replace(each, text=None, origin=None))
    rows = []
    for name, key in shown.items():
        before = then[name].text if name in then else None
        row = ValueRow(
            key.field, None, key.address, scope.content.spec.text_at(key.address), before != key.text, before
        )
        row.edited = scope.base is not None and scope.text_on_base(key.address) != row.authored
        row.is_open = name == here["key"]
        row.url = here.with_query(key="" if row.is_open else name, open="")
        rows.append(KeyRow(key, row))
    return rows
