from django import forms

from queueconf.core.events import Submission
from queueconf.core.submissions import submission_from


def _text(label: str, longest: int, *, required: bool = False) -> forms.CharField:
    attributes = {"class": "code", "spellcheck": "false", "autocapitalize": "none"}
    widget = forms.TextInput(attributes if required else attributes | {"placeholder": "none"})
    return forms.CharField(label=label, max_length=longest, required=required, widget=widget)


class SubmissionForm(forms.Form):
    prefix = "job"

    user = _text("User", 256, required=True)
    groups = _text("Groups, primary first", 1024)
    queue = _text("Requested queue", 1024)
    application = _text("Application name", 256)
    tags = _text("Tags", 256)

    @classmethod
    def like(cls, last: Submission | None, queue: str) -> "SubmissionForm":
        """Filled in from the submission on screen, since the next one is usually much the same."""
        initial = last.model_dump() | {"groups": ", ".join(last.groups), "tags": ", ".join(last.tags)} if last else {}
        return cls(initial=initial | ({"queue": queue} if queue else {}))

    def submission(self) -> Submission:
        return submission_from(self.cleaned_data)
