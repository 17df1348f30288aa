"""Defines the forms on a change's page."""

from django import forms

from queueconf.web.common.forms import ExactTextField

LONGEST_COMMENT = 10_000


def _text_field(**options: str) -> ExactTextField:
    return ExactTextField(max_length=LONGEST_COMMENT, required=False, widget=forms.Textarea({"rows": 2}), **options)


class ReviewForm(forms.Form):
    """Serves review requests, decisions and comments alike, so that whichever is refused comes back with its text."""

    title = forms.CharField(max_length=200, required=False)
    comment = _text_field()
    # The path of the queue that a comment is about, if any.
    queue = forms.CharField(max_length=4096, required=False, widget=forms.HiddenInput)


class BypassForm(forms.Form):
    """Asks an admin why a change must be published without its approvals."""

    reason = _text_field(label="Why it cannot wait")
