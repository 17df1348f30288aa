"""Defines the forms for signing in, passwords, email addresses, invitations and groups."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import ASCIIUsernameValidator

from queueconf.web.apps.accounts.identity import LONGEST_USERNAME, EmailAddressField
from queueconf.web.apps.accounts.models import ON_HOLD_MESSAGE, User
from queueconf.web.common.forms import code_input


def username_field() -> forms.CharField:
    return forms.CharField(
        max_length=LONGEST_USERNAME,
        validators=[ASCIIUsernameValidator(message="Use only letters, digits and @ . + - _")],
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )


def _password_field(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, help_text=help_text)


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That username and password do not match."}

    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        if user.is_on_hold:
            raise forms.ValidationError(ON_HOLD_MESSAGE)


class NewPasswordForm(forms.Form):
    """Asks for a new password twice. `user` is None for the first admin, whose account does not exist yet."""

    password = _password_field("New password", "new-password", "At least 10 characters, and not a common one.")
    again = _password_field("The same again", "new-password")

    def __init__(self, data: Any, user: User | None) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, self.user or User(username=self.cleaned_data.get("username", "")))
        return password

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")


class FirstAdminForm(NewPasswordForm):
    username = username_field()
    field_order = ["username"]


class ChangePasswordForm(NewPasswordForm):
    current = _password_field("Current password", "current-password")
    field_order = ["current"]

    def clean_current(self) -> None:
        if not (self.user and self.user.check_password(self.cleaned_data["current"])):
            raise forms.ValidationError("That is not your password.")


class EmailForm(forms.Form):
    email = EmailAddressField(label="Email address", help_text="Used for notices only, never to sign in.")


class OwnEmailForm(EmailForm):
    wants_mail = forms.BooleanField(
        label="Send me emails",
        required=False,
        help_text="When a change waits for your review, and when one that concerns you is decided or commented on.",
    )


class InviteForm(forms.Form):
    username = username_field()
    is_site_admin = forms.BooleanField(
        label="Site admin", required=False, help_text="Manages people, imports clusters and is an admin of them all."
    )


class GroupForm(forms.Form):
    name = forms.CharField(max_length=100)
    provider_name = forms.CharField(
        label="Group at the sign-in provider",
        max_length=1000,
        required=False,
        widget=code_input(list="provider-groups", placeholder="none"),
        help_text="Exactly as the provider sends it. It then decides who is a member, among those who use single "
        "sign-on. The ticks below count only for the others.",
    )
    members = forms.ModelMultipleChoiceField(User.objects.all(), required=False, widget=forms.CheckboxSelectMultiple)
