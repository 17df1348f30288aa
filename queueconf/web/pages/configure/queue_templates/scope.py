"""The templates of what a page shows, and of its base."""

from functools import cached_property

from django.http import HttpRequest

from queueconf.core.protocols.editors.templates import Template
from queueconf.core.spec.model import Address
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.scope import Scope

# What the lists show, which stays as it is while one looks at their items.
_LISTS = ("find", "templates", "parents", "others")
_DETAIL = ("new", "kind", "on", "key", "reached", "parent", "child", "queue", "partition", "show", "open")


class TemplatesScope(Scope):
    def __init__(self, request: HttpRequest, name: str, at: str) -> None:
        super().__init__(request, name, at, role_needed_for(request))
        self.here = Location.from_request(request, *_LISTS, *_DETAIL)
        self.lists = Location.from_request(request, *_LISTS)
        self.catalogue = self.content.catalogue
        self.base_catalogue = (self.base or self.content).catalogue

    @cached_property
    def old_templates(self) -> dict[tuple[str, str], Template]:
        return {each.identity: each for each in self.base_catalogue.templates}

    @cached_property
    def holders(self) -> dict[Address, tuple[Template, str]]:
        """The template that holds each key, and its name there."""
        return {key.address: (each, key.field.name) for each in self.catalogue.templates for key in each.keys}

    def address_url(self, address: Address) -> str:
        """Chains and findings lead to a template's key on this page."""
        if address not in self.holders:
            return super().address_url(address)
        template, name = self.holders[address]
        kept = {part: self.here[part] for part in ("parent", "child")}
        return self.lists.with_query(kind=template.kind.name, on=template.path, key=name, **kept)
