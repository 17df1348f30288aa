"""Defines the small coloured label that pages put next to a queue, a problem or a verdict."""

from typing import NamedTuple

from django.forms.utils import flatatt
from django.utils.html import format_html, html_safe


@html_safe
class Badge(NamedTuple):
    """Renders as HTML in a template. With a `url` it is a link."""

    text: str
    # CSS classes that go with `.tag`, such as "red", "amber" or "green".
    style: str = ""
    url: str = ""
    tooltip: str = ""

    def __str__(self) -> str:
        attributes = {"class": f"tag {self.style}".strip(), "href": self.url or None, "title": self.tooltip or None}
        return format_html("<{0}{1}>{2}</{0}>", "a" if self.url else "span", flatatt(attributes), self.text)
