"""Extends Scope with the templates of the configuration on screen, and of its base."""

from django.http import HttpRequest

from queueconf.core.spec.model import Address
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.scope import Scope

# The query parameters of the side lists, which stay while the user goes from item to item, and of the detail pane.
_LIST_PARAMETERS = ("find", "templates", "parents", "others")
_DETAIL_PARAMETERS = ("new", "kind", "on", "key", "reached", "parent", "child", "queue", "partition", "show", "open")


class TemplatesScope(Scope):
    """`here` is the page's URL, and `lists_only` is the same with nothing chosen in the detail pane."""

    def __init__(self, request: HttpRequest, name: str, at: str, needed: Role) -> None:
        super().__init__(request, name, at, needed)
        self.here = Location.from_request(request, *_LIST_PARAMETERS, *_DETAIL_PARAMETERS)
        self.lists_only = Location.from_request(request, *_LIST_PARAMETERS)
        self.catalogue = self.content.catalogue
        self.base_catalogue = (self.base or self.content).catalogue
        self.old_templates = {template.identity: template for template in self.base_catalogue.templates}
        # The template that holds each key, and the key's name there.
        self.template_keys = {
            key.address: (template, key.field.name) for template in self.catalogue.templates for key in template.keys
        }

    def address_url(self, address: Address) -> str:
        """Makes the links to a template's key stay on this page."""
        if address not in self.template_keys:
            return super().address_url(address)
        template, name = self.template_keys[address]
        return self.lists_only.with_query(
            kind=template.kind.name, on=template.path, key=name, parent=self.here["parent"], child=self.here["child"]
        )
