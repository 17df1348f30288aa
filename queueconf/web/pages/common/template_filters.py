"""Provides the template filters that format values, names, counts and times. Every template has them."""

import hashlib
import re
from collections.abc import Collection, Iterable
from datetime import datetime

from django import template
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.results import provenance
from queueconf.core.simulation import scenarios
from queueconf.core.text.words import format_count, format_list
from queueconf.core.variables.layers import Variable
from queueconf.web.apps.changes.approval_status import current_state

register = template.Library()
register.filter("percent", provenance.format_percent)
register.filter("expected", scenarios.describe_expectation)
register.filter("counted", format_count)
register.filter(current_state)

_VISIBLE_SPACE = '<span class="space" role="img" aria-label="space" title="A space"> </span>'
_SHORT_LENGTH = 80
_KEPT_END_LENGTH = 5
_LONGEST_UNBROKEN = 24
_BREAK_POINT = re.compile(r"[.,](?=[A-Za-z])|[a-z](?=[A-Z][a-z])")
_EDGE_SPACE = re.compile(r"\A {1,8}|(?<! ) {1,8}\Z")


@register.filter
def literal(text: str | None, limit: int = 2000) -> SafeString:
    """Shows a value as it was written. Emptiness and spaces at its ends are drawn, since they change its meaning."""
    if not text:
        return format_html('<span class="absent">{}</span>', "not set" if text is None else "empty")
    shown = escape(text if len(text) <= limit else text[:limit] + "…")
    if len(text) > _LONGEST_UNBROKEN:
        shown = mark_safe(_BREAK_POINT.sub(r"\g<0><wbr>", shown))
    return mark_safe(f'<code class="literal">{_EDGE_SPACE.sub(lambda run: _VISIBLE_SPACE * len(run[0]), shown)}</code>')


@register.filter
def breakable(name: str) -> SafeString:
    """Lets a long dotted name wrap after its dots and underscores."""
    return mark_safe(re.sub(r"(?<![0-9])\.|\.(?![0-9])|_", r"\g<0><wbr>", escape(name)))


@register.filter
def path_prefix(queue: Queue) -> str:
    """Returns the part of a queue's path before its name, which is not always the parent's path and a dot."""
    return queue.path.removesuffix(queue.name)


@register.filter
def cut_in_middle(name: str) -> str:
    """Lets a long name be cut in the middle, since siblings often differ only at the end."""
    if len(name) <= 2 * _KEPT_END_LENGTH:
        return name
    return format_html(
        '<span class="visually-hidden">{}</span><span class="start" aria-hidden="true">{}</span>'
        '<span aria-hidden="true">{}</span>',
        name,
        name[:-_KEPT_END_LENGTH],
        name[-_KEPT_END_LENGTH:],
    )


@register.filter
def short_literal(text: str | None) -> SafeString:
    """Like `literal`, but on one line and cut short, for a narrow cell."""
    return literal(text and re.sub(r"\s*\n\s*", " ", text[: 10 * _SHORT_LENGTH]), _SHORT_LENGTH)


@register.filter
def without_resource_names(share: str) -> str:
    """Shortens [memory=50%,vcores=2w] to [50%,2w], for a column that would otherwise show only the first name."""
    return re.sub(r"(?<=[\[,])[^=,\[]{1,100}=", "", share)


@register.filter
def wrap_only_at(text: str, separator: str) -> SafeString:
    """Wraps only at the separator, so that a figure stays with its unit."""
    *leading, last = text.split(separator)
    parts = [*(part + separator.rstrip() for part in leading), last]
    return format_html_join(" ", '<span class="part">{}</span>', ((part,) for part in parts))


@register.filter
def short_list(names: Iterable[object], most: int = 3) -> str:
    """Lists the first few names, and says how many more there are."""
    return format_list(list(map(str, names)), most)


@register.filter
def recipe_of(variable: Variable) -> provenance.Recipe:
    """Returns a variable's expression and inputs, in the form in which pages show those of a value."""
    return provenance.Recipe(expression=variable.expression, variables=variable.reads)


@register.filter
def is_long(text: str | None) -> bool:
    """Whether `short_literal` would cut the text short."""
    return len(text or "") > _SHORT_LENGTH


@register.filter
def amounts(text: str, scheduler: Scheduler) -> Resources:
    """Parses text such as a node's resources, so that it shows in the scheduler's units."""
    return scheduler.resources.parse(text)


@register.filter
def first_amount(resources: Resources) -> str:
    return resources.parts()[0]


@register.filter
def duration(seconds: int) -> str:
    """Formats a time in the largest unit that divides it evenly."""
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds % size == 0:
            return f"{seconds // size:,} {unit}"
    return f"{seconds:,} s"


@register.filter
def blockquote(text: str) -> SafeString:
    """Quotes what a person typed. Its white space is kept, so a template's own indentation must stay out of it."""
    return format_html("<blockquote>{}</blockquote>", text)


@register.filter
def timestamp(time: datetime) -> SafeString:
    return format_html('<time datetime="{}">{}</time>', time.isoformat(), f"{time.day} {time:%b %Y, %H:%M} UTC")


@register.filter
def html_id(text: str) -> str:
    """Returns a stable id for any text. After a swap, htmx gives the focus back to the element with the same id."""
    return hashlib.sha256(text.encode()).hexdigest()[:10]


@register.filter
def prefixed(text: str, prefix: str) -> str:
    """Puts `prefix` before a text, and gives nothing at all if the text is empty."""
    return f"{prefix}{text}" if text else ""


@register.simple_tag
def first_few(items: Collection[object], most: int) -> dict[str, object]:
    """Cuts a list short. `{% first_few items 12 as few %}` gives `few.shown`, `few.left_out` and `few.total`."""
    return {"shown": list(items)[:most], "left_out": max(0, len(items) - most), "total": len(items)}
