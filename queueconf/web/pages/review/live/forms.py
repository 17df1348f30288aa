import re
import ssl
from typing import Any
from urllib.parse import urlsplit

from django import forms

from queueconf.core.protocols.live import Connector, Endpoint
from queueconf.web.apps.live.models import passwords_file
from queueconf.web.common.forms import CODE_ATTRS, code_input

MOST_ADDRESSES = 3
LONGEST_TIMEOUT = 120
_ADDRESS = re.compile(
    r"(?P<origin>https?://(?:[\w-]{1,63}(?:\.[\w-]{1,63})*|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?)(?P<path>(?:/\w[\w.-]*)*)/?",
    re.ASCII | re.IGNORECASE,
)
# What is left on an address that was copied from a browser, or from a call.
_PAGE_OR_CALL = re.compile(r"^/(cluster|ui2)(/.*)?$|(/ws)?/v1(/cluster.*)?$")
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----", re.A)


def _has_host_and_port(address: str) -> bool:
    try:
        return urlsplit(address).port != 0
    except ValueError:
        return False


class ConnectionForm(forms.Form):
    addresses = forms.CharField(max_length=1000)
    authentication = forms.ChoiceField(
        choices=[("simple", "Simple"), ("kerberos", "Kerberos"), ("basic", "Basic, as at a Knox gateway")],
        help_text="Kerberos uses the server's keytab. Basic takes the password from cluster-passwords.toml in the "
        "server's data folder.",
    )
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
        initial = vars(saved) | {"addresses": "\n".join(saved.addresses)} if saved else {}
        if saved and (saved.kerberos or saved.passwords):
            initial["authentication"] = "kerberos" if saved.kerberos else "basic"
        super().__init__(data, initial={"authentication": "simple"} | initial)
        self._example = connector.example_address
        addresses = self.fields["addresses"]
        addresses.label = f"{connector.daemon} addresses"
        addresses.widget = forms.Textarea(CODE_ATTRS | {"rows": 2, "placeholder": self._example})
        addresses.help_text = "One a line. For high availability give them all: no other address is ever called."

    def clean_addresses(self) -> tuple[str, ...]:
        addresses = []
        for text in self.cleaned_data["addresses"].replace(",", " ").split():
            if "@" in text:
                raise forms.ValidationError("An address takes no user or password. Choose Basic authentication.")
            found = _ADDRESS.fullmatch(text)
            if not found or not _has_host_and_port(found["origin"]):
                raise forms.ValidationError(
                    f"“{text}” is not an address such as {self._example}. Give http or https, the host, the port "
                    "and, behind a gateway, the path."
                )
            if surplus := _PAGE_OR_CALL.search(found["path"]):
                raise forms.ValidationError(f"“{text}” is the address of one page. Leave out {surplus[0]}.")
            addresses.append(found["origin"].lower() + found["path"])
        if not 0 < len(set(addresses)) <= MOST_ADDRESSES:
            raise forms.ValidationError(f"Give from 1 to {MOST_ADDRESSES} addresses.")
        return tuple(dict.fromkeys(addresses))

    def clean_authorities(self) -> str:
        """Only the certificates are kept, since bundles often have comments in any encoding."""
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
        authentication = given.get("authentication")
        is_plain = any(each.startswith("http:") for each in given.get("addresses", ()))
        if authentication in ("simple", "basic") and not re.fullmatch(r"[\w.@/$\\-]+", given.get("user", "x")):
            self.add_error("user", f"{authentication.capitalize()} authentication needs a user's name, such as yarn.")
        if authentication == "basic" and is_plain:
            self.add_error(
                "addresses", "Basic authentication over http would send the password unencrypted. Use https."
            )
        elif given.get("authorities") and is_plain:
            self.add_error("addresses", "A CA bundle does nothing for http. Use https, or leave the bundle out.")

    @property
    def endpoint(self) -> Endpoint:
        given, kerberos = self.cleaned_data, self.cleaned_data["authentication"] == "kerberos"
        user = "" if kerberos else given["user"]
        passwords = passwords_file() if given["authentication"] == "basic" else None
        return Endpoint(given["addresses"], user, kerberos, given["authorities"], given["timeout"], passwords)
