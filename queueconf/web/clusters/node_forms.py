"""A cluster's size as people know it: so many nodes of such a size, with or without a label."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django import forms

from queueconf.core.inputs import InputError
from queueconf.core.resources import MEMORY, VCORES, Resources
from queueconf.core.spec import NodeGroup

MOST_GROUPS = 1000


class NodeGroupForm(forms.Form):
    count = forms.IntegerField(label="Nodes", required=False, min_value=0, max_value=1_000_000)
    memory = forms.DecimalField(label="GiB each", required=False, min_value=0, max_value=10**9)
    vcores = forms.IntegerField(label="Vcores each", required=False, min_value=0, max_value=10**9)
    label = forms.CharField(required=False, max_length=255, widget=forms.TextInput({"placeholder": "none"}))
    others = forms.CharField(
        label="Other resources", required=False, max_length=1000, widget=forms.TextInput({"placeholder": "name=amount"})
    )

    group: NodeGroup | None = None

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors or all(value in (None, "") for value in given.values()):
            return
        if None in (given["count"], given["memory"], given["vcores"]):
            raise forms.ValidationError("Give the number of nodes, and the memory and vcores of each.")
        terms = [f"{MEMORY}={round(given['memory'] * 1024)}", f"{VCORES}={given['vcores']}", given["others"]]
        resources = ",".join(filter(None, terms))
        try:
            Resources.parse(resources)
        except InputError as error:
            raise forms.ValidationError({"others": str(error)}) from None
        self.group = NodeGroup(count=given["count"], label=given["label"], resources=resources)


class BaseNodeGroups(forms.BaseFormSet):  # type: ignore[type-arg]
    def groups(self, before: Sequence[NodeGroup] = ()) -> tuple[NodeGroup, ...]:
        """A group that is as it was `before` keeps its spelling, so that it is no difference."""
        spellings = {_meaning(group): group for group in before}
        return tuple(spellings.get(_meaning(form.group), form.group) for form in self.forms if form.group)


def node_groups_form(data: Any, groups: Sequence[NodeGroup] = ()) -> BaseNodeGroups:
    factory = forms.formset_factory(NodeGroupForm, BaseNodeGroups, extra=2, max_num=MOST_GROUPS)
    formset = factory(data, initial=[_initial(group) for group in groups], prefix="nodes")
    assert isinstance(formset, BaseNodeGroups)
    return formset


def _meaning(group: NodeGroup) -> tuple[int, str, Resources]:
    return group.count, group.label, Resources.parse(group.resources)


def _initial(group: NodeGroup) -> dict[str, object]:
    each = Resources.parse(group.resources)
    return {
        "count": group.count,
        "memory": Decimal(each[MEMORY]) / 1024,
        "vcores": each[VCORES],
        "label": group.label,
        "others": ",".join(f"{name}={amount}" for name, amount in each.items() if name not in (MEMORY, VCORES)),
    }
