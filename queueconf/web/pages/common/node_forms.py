"""Defines the form set in which a cluster's size is typed: so many nodes of such a size, with or without a label."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from django import forms

from queueconf.core.resources.amounts import ResourceType, parse_node_resources
from queueconf.core.resources.generic import write_record
from queueconf.core.spec.model import NodeGroup
from queueconf.core.text.inputs import InputError

MOST_GROUPS = 1000
_PREFIX = "nodes"

# The fields of one node group by name, which need not be valid yet.
NodeRow = Mapping[str, object]


class NodeGroupForm(forms.Form):
    """One row of equal nodes. It has a column for each of the scheduler's resource types."""

    count = forms.IntegerField(label="Nodes", required=False, min_value=0, max_value=1_000_000)
    label = forms.CharField(required=False, max_length=255, widget=forms.TextInput({"placeholder": "none"}))
    others = forms.CharField(
        label="Other resources",
        required=False,
        max_length=20_000,
        widget=forms.TextInput({"placeholder": "name=amount", "spellcheck": "false"}),
    )

    # Set once the form is valid, unless the row is blank.
    group: NodeGroup | None = None

    def __init__(self, *, resource_types: Sequence[ResourceType], **options: Any) -> None:
        super().__init__(**options)
        self._types = resource_types
        for resource in resource_types:
            field = forms.IntegerField if resource.scale == 1 else forms.DecimalField
            self.fields[resource.noun] = field(label=resource.label, required=False, min_value=0, max_value=10**9)
        self.order_fields(["count", *(resource.noun for resource in resource_types)])

    def clean_others(self) -> str:
        text: str = self.cleaned_data["others"]
        try:
            others = parse_node_resources(text) if text else {}
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        if misplaced := others.keys() & {resource.name for resource in self._types}:
            raise forms.ValidationError(f"Give {min(misplaced)} in its own column.")
        return write_record(others)

    def clean(self) -> None:
        given, nouns = self.cleaned_data, [resource.noun for resource in self._types]
        if self.errors or all(value in (None, "") for value in given.values()):
            return
        if any(given[name] is None for name in ("count", *nouns)):
            raise forms.ValidationError(f"Give the number of nodes, and the {' and '.join(nouns)} of each.")
        terms = [f"{resource.name}={round(given[resource.noun] * resource.scale)}" for resource in self._types]
        resources = ",".join(filter(None, [*terms, given["others"]]))
        self.group = NodeGroup(count=given["count"], label=given["label"], resources=resources)


class NodeGroupFormSet(forms.BaseFormSet):  # type: ignore[type-arg]
    def groups(self, before: Sequence[NodeGroup] = ()) -> tuple[NodeGroup, ...]:
        """Returns the groups that were typed. One that equals a group of `before` keeps that group's spelling."""
        spellings = {_meaning(group): group for group in before}
        return tuple(spellings.get(_meaning(form.group), form.group) for form in self.forms if form.group)

    def rows(self) -> list[NodeRow]:
        return [{field.name: field.value() or "" for field in form} for form in self.forms]


def node_groups_form(
    resource_types: Sequence[ResourceType], data: Any, groups: Sequence[NodeGroup] = (), *, blank_rows: int = 2
) -> NodeGroupFormSet:
    """Returns a form set that is bound to `data`, or shows `groups` if that is None."""
    factory = forms.formset_factory(
        NodeGroupForm,
        NodeGroupFormSet,
        extra=blank_rows,
        max_num=MOST_GROUPS,
        absolute_max=MOST_GROUPS,
        validate_max=True,
    )
    # With initial values, Django would skip a posted row that equals the stored one in its place.
    initial = [row_of(resource_types, group) for group in groups] if data is None else None
    formset = factory(data, initial=initial, prefix=_PREFIX, form_kwargs={"resource_types": resource_types})
    assert isinstance(formset, NodeGroupFormSet)
    return formset


def form_with_rows(resource_types: Sequence[ResourceType], rows: Sequence[NodeRow]) -> NodeGroupFormSet:
    """Returns a form set that is bound as if these rows had been typed and sent."""
    if len(rows) > MOST_GROUPS:
        raise InputError(f"That would make {len(rows):,} groups of nodes, past the limit of {MOST_GROUPS:,}.")
    data = {f"{_PREFIX}-{index}-{name}": str(value) for index, row in enumerate(rows) for name, value in row.items()}
    return node_groups_form(resource_types, data | {f"{_PREFIX}-TOTAL_FORMS": len(rows), f"{_PREFIX}-INITIAL_FORMS": 0})


def row_of(resource_types: Sequence[ResourceType], group: NodeGroup) -> NodeRow:
    """Returns the fields that show a group. Amounts that it does not give are left blank, for the user to fill in."""
    given, names = parse_node_resources(group.resources), [resource.name for resource in resource_types]
    others = write_record({name: amount for name, amount in given.items() if name not in names})
    row: dict[str, object] = {"count": group.count, "label": group.label, "others": others}
    for resource in resource_types:
        # Once one amount is given, a missing one means 0, unless it is the main resource.
        is_known = resource.name in given or (resource.name != names[0] and any(name in given for name in names))
        row[resource.noun] = Decimal(group.per_node[resource.name]) / resource.scale if is_known else ""
    return row


def _meaning(group: NodeGroup) -> tuple[object, ...]:
    """Returns a key that is equal for groups that differ only in spelling, or in amounts of 0."""
    amounts = frozenset((name, amount) for name, amount in parse_node_resources(group.resources).items() if amount)
    return group.count, group.label, amounts
