"""Defines the form that uploads a live file: the configuration that a cluster runs now, to plan a rollout from."""

from typing import Any

from django import forms

from queueconf.core.protocols.capabilities import Refreshes, require
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.schedulers.importing import import_notices, import_spec
from queueconf.schedulers.registry import scheduler_for
from queueconf.web.common.forms import (
    PASTED_FILE_NAME,
    PastedField,
    UploadField,
    UploadsField,
    add_file_error,
    uploaded_or_pasted_files,
)
from queueconf.web.common.refusals import refusal_on


class LiveFileForm(forms.Form):
    uploads = UploadsField(required=False)
    pasted = PastedField(label="Or paste it", rows=3)
    reply = UploadField(required=False, help_text="Optional. It tells which queues are dynamic, and which are busy.")

    # These are set once the form is valid.
    name: str
    spec: Spec
    notices: list[str]

    def __init__(self, data: Any, files: Any, target: EvaluatedSpec) -> None:
        super().__init__(data, files if data is not None else None)
        self.target = target
        scheduler = target.scheduler
        self.fields["uploads"].label = f"What {scheduler.title} runs now"
        self.fields["uploads"].help_text = scheduler.input_help
        if isinstance(scheduler, Refreshes):
            self.fields["reply"].label = f"Scheduler snapshot from {scheduler.live_source}"
        else:
            del self.fields["reply"]

    def clean(self) -> None:
        if not self.errors:
            self._read_file()
        if not self.errors and (reply := self.cleaned_data.get("reply")):
            with refusal_on(self, "reply"):
                self.spec = self.spec.model_copy(
                    update={"live": require(self.target.scheduler, Refreshes).read_live(reply)}
                )

    def _read_file(self) -> None:
        uploads, scheduler = self.cleaned_data["uploads"], self.target.scheduler
        try:
            files = uploaded_or_pasted_files(
                uploads, self.cleaned_data["pasted"], scheduler.main_file or PASTED_FILE_NAME
            )
            self.spec = import_spec(files, version=self.target.spec.version, expected=scheduler)
            # Some size limits are checked only while a spec is resolved.
            scheduler_for(self.spec).resolve(self.spec)
        except forms.ValidationError as error:
            self.add_error("uploads", error)
        except InputError as error:
            add_file_error(self, error, files)
        else:
            self.name, self.notices = files[0].name, import_notices(files, self.spec)
