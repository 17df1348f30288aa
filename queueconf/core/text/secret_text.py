"""Recognises passwords, keys and tokens by their names and their shapes, and masks them in text.

The text may be a 50 MB file, so every pattern starts with a fixed string and looks only a bounded way ahead.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

# Replaces a secret. It is plain text in XML, in an XML comment and in YAML.
REDACTED = "(secret left out)"

# The limit on hints in one file: URLs, and words such as "key" that may precede a secret. Each takes microseconds.
MAX_HINTS = 200_000

Span = tuple[int, int]

_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
# No letter may follow the word, unlike in "secretariat". Letters may precede it, as in Hadoop's "keypassword".
_SECRET_WORD = re.compile(
    r"(passw(or)?d|passphrase|secret(key)?|credential|(access|account|private|api)[._-]?key(id)?|zk[._-]auth)"
    r"s?(?![a-z])|[._-]token$"
)
_PASSWORD = re.compile(
    r"(passw(or)?d|passphrase|pswd|pwd|(?<![a-z])(bind|root|admin|db|user|key|store|ldap|smtp|sql|ssh)?(pass|pw))"
    r"[._-]?([0-9]{1,3}|hash|crypt|plain)?$"
)
_KEY = re.compile(
    r"(?<![a-z])((app|auth|client|consumer|deploy|encrypt|encryption|hmac|licen[cs]e|master|priv|shared|sign|signing"
    r"|ssh|ssl|storage|tls)[._-]?key|(access|api|auth|bearer|refresh|vault)?token|creds)s?$|\.sas\."
)
_EVERYDAY_WORDS = {"pass", "token", "tokens", "secret", "secrets", "credential", "credentials"}
# Names that are as often an ordinary setting, such as sort_key or auth: kerberos. The value decides.
_PERHAPS = re.compile(r"(?<![a-z])(key|auth|salt|seed|pin|psk|cookie)$")

# A placeholder or a mask, or a switch or an amount such as a scheduler takes.
_HARMLESS = re.compile(
    r"|true|false|yes|no|on|off|none|null|-?[0-9]{1,3}(\.[0-9]{1,9})?[%w]?|[0-9]{1,12}[KMGTP]i|[*.…]+|xxx+"
    r"|\$\{[^{}]*\}|\{\{[^{}]*\}\}|%\(\w+\)s|<[\w .-]+>|&lt;[\w .-]+&gt;",
    re.I,
)
_SHELL_VARIABLE = re.compile(r"\$[A-Z_]+|\$\(.*|\{\{.*")
_RANDOM = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])(?!/|root\.)[^\s,]{7,}")
_GENERATED = re.compile(r"(?=[\w+/=-]{16})[\w+/-]*?[0-9][A-Za-z+/]+[0-9]")
_AMOUNT = re.compile(r"[0-9]{1,9}(\.[0-9]+)?([A-Za-z]{1,3}|%)?")
# An amount, a ticket, a date or a version, the name of a setting or a queue, or a setting with its value.
_EVERYDAY = re.compile(
    rf"{_AMOUNT.pattern}|[A-Z][A-Z0-9]+-[0-9]+|\[?[\w.-]+=[^=]+"
    r"|([a-z]+[0-9]{0,4}|[0-9]+[a-z]?)([-._/]([a-z]+[0-9]{0,4}|[0-9]+[a-z]?))+"
)
# What may follow "password is" or "password:" in a sentence that gives none.
_PLAIN_WORD = re.compile(
    r"[a-z]+(ed|ing|ory|able|ive|al)|empty|blank|unset|set|secret|unknown|here|there|elsewhere|below|above|wrong"
    r"|vault|tbd|todo|n/a|/.*|\w+://.*",
    re.I,
)

_VALUE = r"""(?:"([^"\n]{1,500})"|'([^'\n]{1,500})'|([^\s"'<]{1,2000}))"""
_TOKENS = (
    r"A[KS]IA[0-9A-Z]{16}\b",
    r"AIza[\w-]{35}",
    r"gh[pousr]_[A-Za-z0-9]{30,255}",
    r"github_pat_\w{40,255}",
    r"glpat-[\w-]{20,255}",
    r"xox[abeprs]-[0-9][A-Za-z0-9-]{15,255}",
    r"hooks\.slack\.com/services/T[\w/]{20,255}",
    r"[sr]k_live_[A-Za-z0-9]{20,255}",
    r"hv[sb]\.[A-Za-z0-9_-]{24,255}",
    r"npm_[A-Za-z0-9]{36}",
    r"pypi-AgE[\w-]{40,500}",
    r"dapi[0-9a-f]{32}",
    r"qct_[0-9a-f]{64}",
    r"whsec_[A-Za-z0-9+/=]{24,255}",
    r"eyJ(?<![\w-]eyJ)[\w-]{10,2000}+\.eyJ[\w-]{10,9000}+\.[\w-]{10,2000}",
    r"\$(?:[156y]|2[aby]|apr1|argon2id?)\$[\w./$=,+]{20,255}",
)
# Text that holds a secret under any name. The secret is the last group that matched, or else the whole match.
_SHAPES = [
    re.compile(pattern)
    for pattern in (
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^<]*?(?:-----END [A-Z0-9 ]{1,60}-----|(?=<)|\Z)",
        r"://[^\s/:@<\"']{0,200}+:(?![0-9]{1,5}[/,;?])([^\s<\"']{1,200})@[\w\[]",
        r"jdbc:oracle:\w{1,10}:[^\s/@:]{1,200}+/([^\s@<]{1,200}+)@",
        r"Authorization: ?(?:Basic|Bearer|[Tt]oken) ([\w+/=.~-]{8,9000})",
        r"curl [^\n]{0,200}?(?<= )(?:-u|--user)[ =]?[\"']?[\w.@-]{1,100}:([^\s\"'<]{1,200})",
        r"Bearer (?=[A-Za-z_.-]{0,100}+[0-9])([\w+/=.~-]{16,9000})",
        r"mysql\w{0,10} [^\n]{0,200}?(?<= )-p[\"']?([^\s\"'<]{1,200})",
        # With a capital, a small letter and a digit, unlike in "login node1 / node2".
        r"login:? [\w.@-]{1,60}+ ?/ ?(?=\S{0,60}[A-Z])(?=\S{0,60}[a-z])(?=\S{0,60}[0-9])([^\s\"'</]{8,200})",
        r"sig=(?<=[?&;]sig=)([\w%+/=]{20,500})",
        *_TOKENS,
    )
]
# The end of a name that may be a secret's, with the sign that a value follows. It is looked for in lower case.
_HINT = r"(?:p(?:ass|s?w|sk)|secret|token|key|cred|auth(?![a-z]))[\w.-]{0,40}+"
_HINT_IN_VALUE = re.compile(rf"{_HINT}(?=[= ]\S)")
_HINT_IN_PROSE = re.compile(rf"""{_HINT}(?=[=:>"'<\s])""")
_NAME = re.compile(r"[\w.-]{0,140}")
_ASSIGNED = re.compile(rf"={_VALUE}")
_OF_OPTION = re.compile(rf" (?!-){_VALUE}")
_IN_PROPERTY = re.compile(
    r"\s{0,200}</name>(?:\s{0,200}<description>[^<]{0,2000}+</description>)?"
    r"\s{0,200}<value>(?:<!\[CDATA\[)?([^<]{1,9000}?)(?:\]\]>)?</value>"
)
_IN_ELEMENT = re.compile(r">([^<\n]{1,500})</")
_STATED = re.compile(rf"""["']?(?: (?:for|of|to|on) [^\n:=]{{1,60}}?)?(?: is:? | was | ?[:=] +|:(?=["'])){_VALUE}""")
_ON_NEXT_LINE = re.compile(rf":[ \t]{{0,20}}\r?\n\s{{0,200}}+{_VALUE}")
_BESIDE = re.compile(rf"[ :]{_VALUE}")
# After one of these, "pass" means a round of work, as in "second pass".
_ORDINAL = re.compile(r"\b(first|second|third|fourth|last|final|next|[0-9]+(st|nd|rd|th)) $", re.I)
_ENDS_CLAUSE = re.compile(r"[ \t]{0,200}(?:[\r\n,;.)<(]|\Z)")


class _NameKind(Enum):
    """How strongly a name suggests that its value is a secret."""

    # Any value is a secret, even a plain word.
    PASSWORD = auto()
    # Such as api_key. Any value but an amount is a secret: queues share out licences and tokens by number.
    SECRET = auto()
    # One of _EVERYDAY_WORDS. Any value is a secret, unless it matches _EVERYDAY.
    WORD = auto()
    # Such as "key". In running text, only a value that looks machine-generated is a secret.
    PERHAPS = auto()


def has_secret_word(name: str) -> bool:
    """Whether a name has a word such as "password". This is the narrow test, for stored specs.

    Do not widen it: files that once opened would be refused.
    """
    return any(_SECRET_WORD.search(form) for form in _lowercase_forms(name))


def is_secret(name: str, text: str) -> bool:
    """Whether a key's name or its value's shape marks it as a secret. This is the wide test, for new input."""
    return is_secret_by_name(name, text) or contains_secret(text)


def is_secret_by_name(name: str, text: str) -> bool:
    if not (kind := _kind_of(name)) or _is_harmless(text):
        return False
    text = text.strip()
    return kind is not _NameKind.PERHAPS or (bool(_RANDOM.fullmatch(text)) and not _EVERYDAY.fullmatch(text))


def _is_harmless(text: str) -> bool:
    return text == REDACTED or bool(_HARMLESS.fullmatch(text.strip()))


def contains_secret(value: str) -> bool:
    """Whether a value's shape shows a secret, as in a URL with a password. No queue, user or rule is taken for one."""
    return any(secret_spans(value))


def secret_spans(text: str, *, is_prose: bool = False) -> Iterator[Span]:
    """Yields each secret's start and end. In prose, such as a comment, `password: x` and `the password
    is x` count too.
    """
    for shape in _SHAPES:
        for found in shape.finditer(text):
            if not _is_placeholder(found[found.lastindex or 0]):
                yield found.span(found.lastindex or 0)
    # Only ASCII, since lowering other letters can change the length.
    lowered = text.encode("ascii", "replace").decode().lower()
    for hint in (_HINT_IN_PROSE if is_prose else _HINT_IN_VALUE).finditer(lowered):
        end = hint.end()
        name = _NAME.match(text[max(end - 140, 0) : end][::-1])
        assert name
        if span := _secret_after_name(text, end - name.end(), end, is_prose):
            yield span


def has_too_many_hints(data: bytes) -> bool:
    """Whether searching a file for secrets would take too long. Queue paths, such as root.credit.cards,
    do not count.
    """
    # The null bytes are those of UTF-16.
    lowered = re.sub(rb"root\.[\w.-]*\.", b"", data.replace(b"\0", b"").lower()).decode("latin-1")
    words_allowed = MAX_HINTS - sum(map(lowered.count, ("://", "curl ", "mysql", "login", "bearer ")))
    return words_allowed < 0 or any(islice(_HINT_IN_PROSE.finditer(lowered), words_allowed, None))


def mask_secrets(text: str, *, is_prose: bool = True) -> str:
    """Replaces each secret with REDACTED. Line breaks inside a secret stay, so that every line keeps its number."""
    pieces, position = [], 0
    for start, end in sorted(secret_spans(text, is_prose=is_prose)):
        if start >= position:
            pieces += [text[position:start], REDACTED]
        pieces += re.findall(r"\r\n?|\n", text[max(start, position) : end])
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _lowercase_forms(name: str) -> tuple[str, ...]:
    return (name,) if name.islower() else (name.lower(), _CAMEL_HUMP.sub(".", name).lower())


def _is_placeholder(text: str) -> bool:
    return text.startswith(REDACTED.split()[0]) or _is_harmless(text) or bool(_SHELL_VARIABLE.fullmatch(text))


def _secret_after_name(text: str, start: int, end: int, is_prose: bool) -> Span | None:
    """Returns the span of the value that follows the name at text[start:end], or None if that is no secret."""
    full_name = text[start:end]
    # The names of queues and host groups are anyone's choice, so root.secret.state is no secret.
    name = full_name.rpartition(".")[2] if full_name.startswith(("yarn.scheduler.", "root.")) else full_name
    if text[start - 1 : start] == "@" or not (kind := _kind_of(name)):
        return None
    if name.lower() == "pass" and _ORDINAL.search(text, max(start - 10, 0), start):
        return None
    is_password = kind is _NameKind.PASSWORD
    # The ways in which a value can follow the name, each with whether a plain word counts as a secret there.
    forms = [(_ASSIGNED, is_password or is_prose or name.lower() == "pass")]
    if full_name.startswith("--"):
        forms.append((_OF_OPTION, is_password))
    if is_prose:
        forms += [(_IN_PROPERTY, True), (_IN_ELEMENT, is_password), (_STATED, is_password)]
        if is_password:
            forms += [(_ON_NEXT_LINE, False), (_BESIDE, False)]
    for form, plain_word_counts in forms:
        if not (found := form.match(text, end)) or not found.lastindex:
            continue
        value = found[found.lastindex]
        is_bare = form.groups == found.lastindex > 1
        if is_bare:
            # Amounts come in lists, such as token=10,gpu=1.
            value = (value if is_password else value.partition(",")[0]).rstrip(".,;)") or value
        if (kind is _NameKind.PERHAPS and not _GENERATED.match(value, 0, 100)) or _is_placeholder(value):
            return None
        if not is_password and (_AMOUNT if kind is _NameKind.SECRET else _EVERYDAY).fullmatch(value):
            return None
        span = found.start(found.lastindex), found.start(found.lastindex) + len(value)
        if form is _STATED and is_bare:
            if _PLAIN_WORD.fullmatch(value):
                return None
            plain_word_counts = plain_word_counts and (not value.isalpha() or bool(_ENDS_CLAUSE.match(text, span[1])))
        if plain_word_counts or _RANDOM.fullmatch(value):
            return span
    return None


@lru_cache(maxsize=4096)
def _kind_of(name: str) -> _NameKind | None:
    forms = _lowercase_forms(name)
    if name.lower() in _EVERYDAY_WORDS:
        return _NameKind.WORD
    if any(map(_PASSWORD.search, forms)):
        return _NameKind.PASSWORD
    if has_secret_word(name) or any(map(_KEY.search, forms)):
        return _NameKind.SECRET
    return _NameKind.PERHAPS if any(map(_PERHAPS.search, forms)) else None
