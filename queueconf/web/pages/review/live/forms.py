"""Defines the form that says how to reach a running cluster."""

import re
import ssl
from typing import Any
from urllib.parse import urlsplit

from django import forms

from queueconf.core.protocols.live import Authentication, Connector, Endpoint
from queueconf.web.apps.live.models import passwords_file
from queueconf.web.common.forms import CODE_ATTRS, code_input

MOST_ADDRESSES = 3
LONGEST_TIMEOUT = 120
_ADDRESS = re.compile(
    r"(?P<origin>https?://(?:[\w-]{1,63}(?:\.[\w-]{1,63})*|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?)(?P<path>(?:/\w[\w.-]*)*)/?",
    re.ASCII | re.IGNORECASE,
)
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----", re.A)
_LABELS = {
    Authentication.NONE: "None",
    Authentication.SIMPLE: "Simple",
    Authentication.KERBEROS: "Kerberos",
    Authentication.BASIC: "Basic, as at a Knox gateway",
}
_HELP = {
    Authentication.KERBEROS: "Kerberos uses the server's keytab.",
    Authentication.BASIC: "Basic takes the password from cluster-passwords.toml in the server's data folder.",
}
_WITH_USER = (Authentication.SIMPLE, Authentication.BASIC)


def _has_host_and_port(address: str) -> bool:
    try:
        return urlsplit(address).port != 0
    except ValueError:
        return False


class ConnectionForm(forms.Form):
    """Offers the ways to sign in that the scheduler's connector declares."""

    addresses = forms.CharField(max_length=1000)
    # Holds the place of the field that __init__ makes.
    authentication = forms.ChoiceField()
    user = forms.CharField(
        required=False,
        max_length=150,
        widget=code_input(),
        help_text="Not for Kerberos.",
    )
    timeout = forms.IntegerField(
        label="Time-out in seconds", min_value=1, max_value=LONGEST_TIMEOUT, initial=30, help_text="For each request."
    )
    authorities = forms.CharField(
        label="CA bundle",
        required=False,
        max_length=1_000_000,
        widget=forms.Textarea(CODE_ATTRS | {"rows": 4, "placeholder": "-----BEGIN CERTIFICATE-----"}),
        help_text="Optional, for https: certificates as PEM. Without any, the public authorities are trusted.",
    )

    def __init__(self, data: Any, connector: Connector, saved: Endpoint | None) -> None:
        self._connector, methods = connector, connector.authentication
        initial: dict[str, object] = {"authentication": methods[0]}
        if saved:
            initial = vars(saved) | {"addresses": "\n".join(saved.addresses), "authentication": saved.authentication}
        super().__init__(data, initial=initial)
        self.fields["authentication"] = forms.ChoiceField(
            choices=[(method.value, _LABELS[method]) for method in methods],
            help_text=" ".join(_HELP[method] for method in methods if method in _HELP),
        )
        if not any(method in _WITH_USER for method in methods):
            del self.fields["user"]
        addresses = self.fields["addresses"]
        addresses.label = f"{connector.daemon} addresses"
        addresses.widget = forms.Textarea(CODE_ATTRS | {"rows": 2, "placeholder": connector.example_address})
        addresses.help_text = "One a line. For high availability give them all: no other address is ever called."

    def clean_addresses(self) -> tuple[str, ...]:
        addresses = []
        for text in self.cleaned_data["addresses"].replace(",", " ").split():
            if "@" in text:
                raise forms.ValidationError("An address takes no user or password. Choose Basic authentication.")
            found = _ADDRESS.fullmatch(text)
            if not found or not _has_host_and_port(found["origin"]):
                raise forms.ValidationError(
                    f"“{text}” is not an address such as {self._connector.example_address}. "
                    "Give http or https, the host, the port and, behind a gateway, the path."
                )
            if surplus := re.search(self._connector.page_paths, found["path"]):
                raise forms.ValidationError(f"“{text}” is the address of one page. Leave out {surplus[0]}.")
            addresses.append(found["origin"].lower() + found["path"])
        if not 0 < len(set(addresses)) <= MOST_ADDRESSES:
            raise forms.ValidationError(f"Give from 1 to {MOST_ADDRESSES} addresses.")
        return tuple(dict.fromkeys(addresses))

    def clean_authorities(self) -> str:
        """Keeps only the certificates, since bundles often have comments in any encoding."""
        text = self.cleaned_data["authorities"].replace("\r\n", "\n")
        if "PRIVATE KEY" in text:
            raise forms.ValidationError("This holds a private key, which must not be stored. Paste only certificates.")
        certificates = "\n".join(_CERTIFICATE.findall(text))
        try:
            if text:
                ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=certificates)
        except (ssl.SSLError, ValueError):
            raise forms.ValidationError(
                "This is not a set of PEM certificates, each from its BEGIN CERTIFICATE line to its END line."
            ) from None
        return certificates

    def clean(self) -> None:
        given = self.cleaned_data
        authentication = given.get("authentication", "")
        is_plain = any(address.startswith("http:") for address in given.get("addresses", ()))
        if authentication in _WITH_USER and not re.fullmatch(r"[\w.@/$\\-]+", given.get("user", "x")):
            example = self._connector.example_user
            self.add_error(
                "user", f"{authentication.capitalize()} authentication needs a user's name, such as {example}."
            )
        if authentication == Authentication.BASIC and is_plain:
            self.add_error(
                "addresses", "Basic authentication over http would send the password unencrypted. Use https."
            )
        elif given.get("authorities") and is_plain:
            self.add_error("addresses", "A CA bundle does nothing for http. Use https, or leave the bundle out.")

    @property
    def endpoint(self) -> Endpoint:
        """Returns what a valid form describes."""
        given, method = self.cleaned_data, self.cleaned_data["authentication"]
        return Endpoint(
            given["addresses"],
            user=given["user"] if method in _WITH_USER else "",
            kerberos=method == Authentication.KERBEROS,
            authorities=given["authorities"],
            timeout=given["timeout"],
            passwords=passwords_file() if method == Authentication.BASIC else None,
        )
