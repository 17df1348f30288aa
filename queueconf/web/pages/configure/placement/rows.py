"""Builds a row for each placement rule, and marks those that the draft added, edited or moved."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from queueconf.core.protocols.editors.rules import Rulebook, RuleEntry, RuleList
from queueconf.web.pages.common.template_filters import html_id


@dataclass
class RuleRow:
    """One entry of a list of rules. An entry reads as one sentence, or as several if it names several users."""

    entry: RuleEntry
    rule_list: RuleList
    # "new", "edited", "moved" or "", and the entry as it was on the draft's base.
    change: str = ""
    old: RuleEntry | None = None

    @property
    def number(self) -> int | None:
        """None for an entry that the scheduler passes over."""
        return self.entry.sentences[0].number if self.entry.sentences else None

    @property
    def identity(self) -> str:
        return html_id(self.entry.text)

    @property
    def reference(self) -> str:
        """Names the rule in a button's value. The position tells rules with the same text apart."""
        return f"{self.entry.position} {self.identity}"

    @property
    def is_first(self) -> bool:
        return self.entry is self.rule_list.entries[0]

    @property
    def is_last(self) -> bool:
        return self.entry is self.rule_list.entries[-1]

    @property
    def shows_old_text(self) -> bool:
        """Whether to quote the old entry as written, since its sentence would not tell what was edited."""
        if self.old is None:
            return False
        return _meaning(self.old) == _meaning(self.entry) or bool(self.old.text and not self.old.clauses)

    def mentions(self, text: str) -> bool:
        return text.strip().casefold() in f"{_meaning(self.entry)} {self.entry.text}".casefold()


def rule_rows(book: Rulebook) -> list[RuleRow]:
    return [RuleRow(entry, rule_list) for rule_list in book.lists for entry in rule_list.entries]


def mark_changes(rows: list[RuleRow], book: Rulebook, base: Rulebook) -> list[RuleEntry]:
    """Sets `change` and `old` on the rows of `book` that differ from the base. Returns the entries that are gone."""
    old = base.entries
    matcher = SequenceMatcher(None, [_meaning(entry) for entry in old], [_meaning(row.entry) for row in rows])
    # The stretches that differ, each as the base's entries and the rows that stand in their place.
    hunks = []
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag != "equal":
            hunks.append((old[old_start:old_end], rows[start:end]))
        elif base.format == book.format:
            for entry, row in zip(old[old_start:old_end], rows[start:end], strict=True):
                if entry.text != row.entry.text and entry.text and (entry.shows_text or row.entry.shows_text):
                    row.change, row.old = "edited", entry
    _match_across_hunks([entry for entries, _ in hunks for entry in entries], [row for _, new in hunks for row in new])
    # Within a hunk, what is still unmatched is paired off in order.
    matched = {row.old.position for row in rows if row.old}
    removed: list[RuleEntry] = []
    for entries, hunk_rows in hunks:
        gone = [entry for entry in entries if entry.position not in matched]
        new_rows = [row for row in hunk_rows if not row.old]
        for entry, row in zip(gone, new_rows, strict=False):
            row.change, row.old = "edited", entry
        removed += gone[len(new_rows) :]
    return removed


def _match_across_hunks(old_entries: list[RuleEntry], rows: list[RuleRow]) -> None:
    """A rule that reads like an old one has moved. One that is for the same jobs as an old one was edited."""
    unmatched: dict[str, list[RuleEntry]] = {}
    for entry in old_entries:
        unmatched.setdefault(_meaning(entry), []).append(entry)
    for row in rows:
        same = unmatched.get(_meaning(row.entry))
        row.change, row.old = ("moved", same.pop(0)) if same else ("new", None)
    by_subject = {entry.subject: entry for entries in unmatched.values() for entry in entries if entry.subject}
    for row in rows:
        if not row.old and (earlier := by_subject.pop(row.entry.subject, None)):
            row.change, row.old = "edited", earlier


def _meaning(entry: RuleEntry) -> str:
    return " ".join(sentence.text for sentence in entry.sentences) or entry.text
