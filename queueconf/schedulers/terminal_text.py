"""Explains two mistakes in text that was pasted from a terminal: a shell prompt, and a bare list of names."""

import re

from queueconf.core.text.inputs import InputError, InputFile

_PROMPT = re.compile(
    r"\s*+(?:[^\n<{#][^\n<{]{0,200}?)?[$#%>\u276f] +(?:sudo +)?(?:curl|wget|http|cat|ssh|kubectl|gcloud|aws|qconf)\s"
)
_NAME = re.compile(r"@?[\w.-]+")
_LISTING = re.compile(r"qconf +-s(ql|hgrpl)\b")
_SEARCHED_BYTES = 100_000


def diagnose_terminal_text(file: InputFile) -> InputError | None:
    """Returns a clearer error for a file that no scheduler could read, or None if it has neither mistake."""
    text = file.data[:_SEARCHED_BYTES].decode("utf-8-sig", errors="replace")
    prompt = _PROMPT.match(text)
    if _is_list_of_names(text) or (prompt and _LISTING.search(text)):
        return InputError(
            "This is only a list of names, as Grid Engine's qconf -sql prints. "
            "Bring what qconf -sq QUEUE prints for each queue, and qconf -shgrp @GROUP for each host group.",
            file=file.name,
        )
    # A line that starts with # may be root's prompt, but is more likely a comment that quotes a command.
    if prompt and not text.lstrip().startswith("#"):
        cause = "This starts with a shell prompt. Remove that line and any other prompt, to leave only the output."
        return InputError(cause, file=file.name)
    return None


def _is_list_of_names(text: str) -> bool:
    names = [line.strip() for line in text.splitlines() if line.strip()]
    if not all(_NAME.fullmatch(name) and not name.startswith("yarn.") for name in names):
        return False
    return len(names) > 1 or any(name.endswith(".q") or name.startswith("@") for name in names)
