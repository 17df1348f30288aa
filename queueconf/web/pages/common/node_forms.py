"""A cluster's size as people know it: so many nodes of such a size, with or without a label."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from django import forms

from queueconf.core.resources.amounts import MEMORY, VCORES, parse_node_resources
from queueconf.core.resources.generic import write_record
from queueconf.core.spec.model import NodeGroup
from queueconf.core.text.inputs import InputError

MOST_GROUPS = 1000
_PREFIX = "nodes"

# The fields of one group, which need not be valid yet.
Row = Mapping[str, object]


class NodeGroupForm(forms.Form):
    count = forms.IntegerField(label="Nodes", required=False, min_value=0, max_value=1_000_000)
    memory = forms.DecimalField(label="GiB each", required=False, min_value=0, max_value=10**9)
    vcores = forms.IntegerField(label="Vcores each", required=False, min_value=0, max_value=10**9)
    label = forms.CharField(required=False, max_length=255, widget=forms.TextInput({"placeholder": "none"}))
    others = forms.CharField(
        label="Other resources",
        required=False,
        max_length=20_000,
        widget=forms.TextInput({"placeholder": "name=amount", "spellcheck": "false"}),
    )

    group: NodeGroup | None = None

    def clean_others(self) -> str:
        others: str = self.cleaned_data["others"]
        try:
            kinds = parse_node_resources(others) if others else {}
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        if own := kinds.keys() & {MEMORY, VCORES}:
            raise forms.ValidationError(f"Give {min(own)} in its own column.")
        return write_record(kinds)

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors or all(value in (None, "") for value in given.values()):
            return
        if None in (given["count"], given["memory"], given["vcores"]):
            raise forms.ValidationError("Give the number of nodes, and the memory and vcores of each.")
        terms = [f"{MEMORY}={round(given['memory'] * 1024)}", f"{VCORES}={given['vcores']}", given["others"]]
        self.group = NodeGroup(count=given["count"], label=given["label"], resources=",".join(filter(None, terms)))


class BaseNodeGroups(forms.BaseFormSet):  # type: ignore[type-arg]
    def groups(self, before: Sequence[NodeGroup] = ()) -> tuple[NodeGroup, ...]:
        """A group that is as it was `before` keeps its spelling, so that it is no difference."""
        spellings = {_meaning(group): group for group in before}
        return tuple(spellings.get(_meaning(form.group), form.group) for form in self.forms if form.group)

    def rows(self) -> list[Row]:
        return [{field.name: field.value() or "" for field in form} for form in self.forms]


def node_groups_form(data: Any, groups: Sequence[NodeGroup] = (), *, blank_rows: int = 2) -> BaseNodeGroups:
    factory = forms.formset_factory(
        NodeGroupForm,
        BaseNodeGroups,
        extra=blank_rows,
        max_num=MOST_GROUPS,
        absolute_max=MOST_GROUPS,
        validate_max=True,
    )
    # With initial values, Django would skip a posted row that equals the stored one in its place.
    formset = factory(data, initial=[row_of(group) for group in groups] if data is None else None, prefix=_PREFIX)
    assert isinstance(formset, BaseNodeGroups)
    return formset


def form_with(rows: Sequence[Row]) -> BaseNodeGroups:
    """As if these rows had been typed and sent."""
    if len(rows) > MOST_GROUPS:
        raise InputError(f"That would make {len(rows):,} groups of nodes, past the limit of {MOST_GROUPS:,}.")
    data = {f"{_PREFIX}-{at}-{name}": str(value) for at, row in enumerate(rows) for name, value in row.items()}
    return node_groups_form(data | {f"{_PREFIX}-TOTAL_FORMS": len(rows), f"{_PREFIX}-INITIAL_FORMS": 0})


def row_of(group: NodeGroup) -> Row:
    each, kinds = group.per_node, parse_node_resources(group.resources)
    return {
        "count": group.count,
        "memory": Decimal(each[MEMORY]) / 1024 if MEMORY in kinds else "",
        "vcores": each[VCORES] if kinds.keys() & {MEMORY, VCORES} else "",
        "label": group.label,
        "others": write_record({kind: has for kind, has in kinds.items() if kind not in (MEMORY, VCORES)}),
    }


def _meaning(group: NodeGroup) -> tuple[object, ...]:
    return (
        group.count,
        group.label,
        frozenset(each for each in parse_node_resources(group.resources).items() if each[1]),
    )
