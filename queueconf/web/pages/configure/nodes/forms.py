"""Defines the Nodes page's two forms: the table of node groups, and the file that can fill it."""

from collections.abc import Sequence
from typing import Any

from django import forms

from queueconf.core.protocols.editors.nodes import ImportedNodes, NodesEditor
from queueconf.core.resources.amounts import ResourceType
from queueconf.core.spec.model import NodeGroup
from queueconf.core.text.inputs import InputError
from queueconf.web.common.forms import (
    PASTED_FILE_NAME,
    PastedField,
    UploadField,
    describe_paste_error,
    uploaded_or_pasted_files,
)
from queueconf.web.pages.common.node_forms import form_with_rows, node_groups_form, row_of


class NodeTableForm(forms.Form):
    """The table of node groups. Adding, removing and reading rows changes only the page, until it is saved."""

    def __init__(self, data: Any, stored: tuple[NodeGroup, ...], resource_types: Sequence[ResourceType]) -> None:
        super().__init__(data)
        self.stored, self._types = stored, resource_types
        self.nodes = node_groups_form(resource_types, data, stored, blank_rows=0 if stored else 1)

    def groups(self) -> tuple[NodeGroup, ...] | None:
        """Returns the groups in the table, or None while a row has a mistake."""
        if not self.is_bound:
            return self.stored
        return self.nodes.groups(self.stored) if self.nodes.is_valid() else None

    def add_row(self) -> None:
        self.nodes = form_with_rows(self._types, [*self.nodes.rows(), {}])
        self._focus(-1)

    def remove_row(self, number: int) -> None:
        self.nodes = form_with_rows(
            self._types, [row for position, row in enumerate(self.nodes.rows(), 1) if position != number] or [{}]
        )
        self._focus(min(max(number, 1), len(self.nodes.forms)) - 1)

    def add_groups(self, groups: tuple[NodeGroup, ...], *, replace: bool) -> None:
        kept = [] if replace else [row for row in self.nodes.rows() if any(row.values())]
        self.nodes = form_with_rows(self._types, [*kept, *(row_of(self._types, group) for group in groups)])
        self._focus(len(kept))

    def _focus(self, row: int) -> None:
        self.nodes.forms[row].fields["count"].widget.attrs["autofocus"] = True


class NodesFileForm(forms.Form):
    """Takes a file that lists nodes, uploaded or pasted."""

    prefix = "file"

    upload = UploadField(label="Upload the file", required=False)
    pasted = PastedField(label="Or paste it", rows=4)

    def __init__(self, data: Any = None, files: Any = None, *, initial: Any = None) -> None:
        super().__init__(data, files, initial=initial)
        if initial is None:
            # A file that stayed chosen after it was read would be read again.
            del self.fields["upload"].widget.attrs["hx-preserve"]

    def read(self, editor: NodesEditor) -> ImportedNodes | None:
        """Returns the nodes in the file. If it cannot be read, adds the reason to the form and returns None."""
        if not self.is_valid():
            return None
        upload = self.cleaned_data["upload"]
        try:
            [file] = uploaded_or_pasted_files([upload] if upload else [], self.cleaned_data["pasted"], PASTED_FILE_NAME)
            return editor.read(file)
        except forms.ValidationError as error:
            self.add_error(None, error)
        except InputError as error:
            self.add_error(None, str(error) if upload else describe_paste_error(error, file))
        return None
