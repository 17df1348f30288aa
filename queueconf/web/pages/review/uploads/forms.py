"""Defines the form that uploads an edited copy of a cluster's files."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.text import Truncator

from queueconf.core.protocols.capabilities import ReadsUpdates
from queueconf.core.text.inputs import InputFile
from queueconf.web.apps.clusters.models import Cluster, Revision
from queueconf.web.common.forms import (
    PASTED_FILE_NAME,
    PastedField,
    UploadsField,
    uploaded_or_pasted_files,
)

LONGEST_TITLE = 60


def _revision_choices(cluster: Cluster) -> Iterator[tuple[int, str]]:
    for number, title, deployment in cluster.revisions.order_by("-number").values_list("number", "title", "deployment"):
        marks = ["latest"] if number == cluster.latest.number else []
        if deployment:
            marks.append("deployed")
        name = f"Revision {number} ({', '.join(marks)})" if marks else f"Revision {number}"
        yield number, f"{name}: {Truncator(title).chars(LONGEST_TITLE)}"


class UploadForm(forms.Form):
    uploads = UploadsField(label="Upload files", required=False)
    pasted = PastedField(label="Or paste the file", rows=8)
    base = forms.TypedChoiceField(
        label="The file started as a copy of",
        coerce=int,
        required=False,
        empty_value=None,
        help_text="Only what differs from that revision is taken, so an old copy undoes nothing that came after it.",
    )

    # This is set once the form is valid.
    input_files: list[InputFile]

    def __init__(self, data: Any, files: Any, cluster: Cluster, initial_base: int | None) -> None:
        super().__init__(data, files if data is not None else None, initial={"base": initial_base})
        scheduler = cluster.latest.content.scheduler
        self._cluster, self._main_file = cluster, scheduler.main_file or PASTED_FILE_NAME
        self.fields["uploads"].help_text = f"{scheduler.input_help} A queues.yaml or a bundle will do too."
        self.takes_partial_files = isinstance(scheduler, ReadsUpdates)
        base = self.fields["base"]
        assert isinstance(base, forms.ChoiceField)
        base.choices = [("", "I don't know"), *_revision_choices(cluster)]

    def clean(self) -> None:
        if not self.errors.keys() & {"uploads", "pasted"}:
            try:
                self.input_files = uploaded_or_pasted_files(
                    self.cleaned_data["uploads"], self.cleaned_data["pasted"], self._main_file
                )
            except forms.ValidationError as error:
                self.add_error("uploads", error)

    @property
    def base_revision(self) -> Revision | None:
        """The revision that the files started as a copy of, or None if the user does not know."""
        return self._cluster.revisions.filter(number=self.cleaned_data["base"]).first()
