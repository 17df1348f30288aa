from collections.abc import Sequence
from typing import Any

from django import forms

from queueconf.core.inputs import InputError, InputFile
from queueconf.core.spec import NodeGroup, Spec
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER
from queueconf.web.accounts.forms import username_field
from queueconf.web.accounts.models import Group, User
from queueconf.web.clusters.models import Role
from queueconf.web.clusters.node_forms import node_groups_form
from queueconf.web.forms import ExactTextField, UploadField, UploadsField


class ImportForm(forms.Form):
    name = forms.SlugField(
        label="Cluster name",
        max_length=60,
        help_text="It becomes part of the cluster's address.",
        error_messages={"invalid": "Use only letters, digits, hyphens and underscores."},
    )
    uploads = UploadsField(
        label="Upload files",
        required=False,
        help_text=f"{DEFAULT_SCHEDULER.main_file} and any files that it refers to, or a queues.yaml or bundle.",
    )
    pasted = ExactTextField(
        label="Or paste the file", required=False, widget=forms.Textarea({"rows": 6, "spellcheck": "false"})
    )
    site = UploadField(
        label=DEFAULT_SCHEDULER.site_file,
        required=False,
        help_text="Only the keys that matter to the scheduler are kept. Passwords and all else are dropped.",
    )
    version = forms.ChoiceField(
        label=f"{DEFAULT_SCHEDULER.title} version",
        required=False,
        choices=[
            ("", f"{DEFAULT_SCHEDULER.default_version}, unless the file names one"),
            *((version, version) for version in DEFAULT_SCHEDULER.versions),
        ],
    )

    spec: Spec

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, files if data is not None else None)
        self.nodes = node_groups_form(data)

    def clean(self) -> None:
        if not self.nodes.is_valid():
            self.add_error(None, "The cluster size needs correcting.")
        if self.errors.keys() & {"uploads", "pasted", "site", "version"}:
            return
        uploads, pasted = self.cleaned_data["uploads"], self.cleaned_data["pasted"]
        if bool(uploads) == bool(pasted.strip()):
            self.add_error("uploads", "Upload or paste, not both." if uploads else "Choose a file, or paste one below.")
            return
        try:
            files = uploads or [InputFile(DEFAULT_SCHEDULER.main_file, pasted.encode())]
        except InputError as error:
            self.add_error("pasted", str(error))
        else:
            self._read(files, "uploads" if uploads else "pasted")

    def _read(self, files: list[InputFile], files_field: str) -> None:
        site = self.cleaned_data["site"]
        nodes = self.nodes.groups() if self.nodes.is_valid() else ()
        if error := self._attempt(files, site, nodes):
            # The error does not say which part it is about, so leave parts out until it goes.
            if not (site or nodes) or self._attempt(files, None, ()):
                self.add_error(files_field, error)
            elif site and self._attempt(files, site, ()):
                self.add_error("site", error)
            else:
                self.nodes.non_form_errors().append(error)
                self.add_error(None, "The cluster size needs correcting.")

    def _attempt(self, files: list[InputFile], site: InputFile | None, nodes: Sequence[NodeGroup]) -> str | None:
        try:
            self.spec = import_spec(files, site=site, nodes=nodes, version=self.cleaned_data["version"])
        except InputError as error:
            return str(error)
        return None


def _role_field(initial: Role) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(choices=Role.choices, coerce=lambda text: Role(int(text)), initial=initial)


class GrantForm(forms.Form):
    holder = forms.ChoiceField(label="User or group")
    role = _role_field(Role.VIEWER)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        users = {f"user-{user.pk}": user for user in User.objects.filter(is_active=True, is_site_admin=False)}
        groups = {f"group-{group.pk}": group for group in Group.objects.all()}
        self.holders: dict[str, User | Group] = {**users, **groups}
        choices = [("", "Choose…"), ("Users", list(users.items())), ("Groups", list(groups.items()))]
        self.fields["holder"] = forms.ChoiceField(label="User or group", choices=[each for each in choices if each[1]])

    def clean_holder(self) -> User | Group:
        return self.holders[self.cleaned_data["holder"]]


class ColleagueForm(forms.Form):
    prefix = "colleague"

    username = username_field()
    role = _role_field(Role.APPROVER)
