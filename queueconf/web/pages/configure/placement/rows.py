"""The entries of a rulebook, each with how it differs from the draft's base."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from queueconf.core.protocols.editors.rules import Rulebook, RuleEntry, RuleList
from queueconf.web.pages.common.template_filters import html_id


@dataclass
class RuleRow:
    entry: RuleEntry
    list: RuleList
    # "new", "edited" or "moved".
    change: str = ""
    old: RuleEntry | None = None

    @property
    def number(self) -> int | None:
        return self.entry.sentences[0].number if self.entry.sentences else None

    @property
    def identity(self) -> str:
        return html_id(self.entry.text)

    @property
    def reference(self) -> str:
        """How a button names it. The position tells rules with the same text apart."""
        return f"{self.entry.position} {self.identity}"

    @property
    def is_first(self) -> bool:
        return self.entry is self.list.entries[0]

    @property
    def is_last(self) -> bool:
        return self.entry is self.list.entries[-1]

    def mentions(self, text: str) -> bool:
        return text.strip().casefold() in f"{_meaning(self.entry)} {self.entry.text}".casefold()

    @property
    def reads_as_before(self) -> bool:
        return self.old is not None and _meaning(self.old) == _meaning(self.entry)


def compare_with_base(book: Rulebook, base: Rulebook | None) -> tuple[list[RuleRow], list[RuleEntry]]:
    """The rows, and the base's entries that are gone."""
    rows = [RuleRow(entry, each) for each in book.lists for entry in each.entries]
    if base is None:
        return rows, []
    old = base.entries
    matcher = SequenceMatcher(None, [_meaning(each) for each in old], [_meaning(row.entry) for row in rows])
    stretches = []
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag != "equal":
            stretches.append((old[old_start:old_end], rows[start:end]))
        elif base.format == book.format:
            for entry, row in zip(old[old_start:old_end], rows[start:end], strict=True):
                if entry.text != row.entry.text and entry.text and (entry.shows_text or row.entry.shows_text):
                    row.change, row.old = "edited", entry

    left: dict[str, list[RuleEntry]] = {}
    for entry in (entry for entries, _ in stretches for entry in entries):
        left.setdefault(_meaning(entry), []).append(entry)
    for row in (row for _, own in stretches for row in own):
        same = left.get(_meaning(row.entry))
        row.change, row.old = ("moved", same.pop(0)) if same else ("new", None)
    # A rule that is for the same jobs as one that is gone is that rule, edited, wherever it now stands.
    by_subject = {entry.subject: entry for entries in left.values() for entry in entries if entry.subject}
    for row in (row for _, own in stretches for row in own if not row.old):
        if earlier := by_subject.pop(row.entry.subject, None):
            row.change, row.old = "edited", earlier
    moved = {row.old.position for row in rows if row.old}
    removed: list[RuleEntry] = []
    for entries, own in stretches:
        gone, new = [each for each in entries if each.position not in moved], [row for row in own if not row.old]
        for entry, row in zip(gone, new, strict=False):
            row.change, row.old = "edited", entry
        removed += gone[len(new) :]
    return rows, removed


def _meaning(entry: RuleEntry) -> str:
    return " ".join(each.text for each in entry.sentences) or entry.text
