from django import forms

from queueconf.web.forms import ExactTextField


class ReviewForm(forms.Form):
    title = forms.CharField(max_length=200, required=False)
    comment = ExactTextField(max_length=10_000, required=False, widget=forms.Textarea({"rows": 2}))
