"""Real properties, set for a queue that does not exist."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes, spelling
from queueconf.schedulers.yarn.resolve.key_parser import ParsedKey
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts


def missing_queues(survey: TreeFacts, strays: Mapping[str, list[ParsedKey]]) -> Iterator[DraftWarning]:
    """`strays` has the keys at and below each path whose parent is the last that exists."""
    guesser = _Guesser(survey)
    awaited = _in_unread_lists(survey) if strays else set()
    for path, entries in strays.items():
        concern = _stray_queue(survey, path, entries, guesser.queue_meant(path, entries))
        # Its keys will be needed once the list that names it has the right key.
        is_awaited = concern.code == "unlisted-queue" and path.rpartition(".")[2] in awaited
        yield concern._replace(fix=None) if is_awaited else concern


def _in_unread_lists(survey: TreeFacts) -> set[str]:
    read = {queue.key("queues") for queue in survey.queues.values()}
    unread = (text for key, text in survey.raw.items() if key.endswith(".queues") and key not in read)
    return {name for text in unread for name in keys.child_names(text)}


class _Guesser:
    def __init__(self, survey: TreeFacts) -> None:
        self._survey = survey
        self._children: dict[str, spelling.SimilarNames] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for queue in self._survey.queues.values():
            paths.setdefault(queue.name, []).append(queue.path)
        return paths

    def queue_meant(self, path: str, entries: list[ParsedKey]) -> tuple[str, str] | None:
        """The code and the queue. Keys that clash with that queue's own are an old queue's, not a slip."""
        survey = self._survey
        above, _, name = path.rpartition(".")
        same_name = self._by_name.get(name, [])
        if not above and f"{keys.ROOT}.{name}" in survey.queues:
            return "incomplete-path", f"{keys.ROOT}.{name}"
        if len(same_name) == 1 and same_name[0].startswith(above + "." * bool(above)):
            guess = "incomplete-path", same_name[0]
        else:
            if above not in self._children:
                names = survey.queues[above].child_names if above else [keys.ROOT]
                self._children[above] = spelling.SimilarNames(names)
            if (near := self._children[above].near(name)) is None:
                return None
            guess = "misspelt-queue", f"{above}.{near}" if above else near
        clashes = any(_moved(each, path, guess[1]) in survey.raw for each in entries)
        return None if above and clashes else guess


def _moved(entry: ParsedKey, old: str, new: str) -> str:
    return keys.PREFIX + new + entry.key.removeprefix(keys.PREFIX + old)


def _stray_queue(survey: TreeFacts, path: str, entries: list[ParsedKey], guess: tuple[str, str] | None) -> DraftWarning:
    tree, first = survey.tree, entries[0].key
    names = format_list([each.key.removeprefix(keys.queue_key(path, "")) for each in entries])
    lost = f"YARN never reads its {names}"
    if guess:
        code, meant = guess
        message = f"There is no queue {path}, so {lost}, and {meant} goes without."
        message += f" A key needs the whole path, from {keys.ROOT}." * (code == "incomplete-path")
        fix = fixes.rename_keys(tree, f"Move to {meant}", {each.key: _moved(each, path, meant) for each in entries})
        return DraftWarning(code, message, meant, first, fix, "")
    if "." not in path:
        name = first.removeprefix(keys.PREFIX)
        more = f", nor {format_count(len(entries) - 1, 'other key')} under {path}" * (len(entries) > 1)
        message = f"YARN never reads {name}{more}. A queue's path starts with {keys.ROOT}, and none is named {path}."
        code, above = "unread-key", ""
    else:
        above = path.rpartition(".")[0]
        message = f"{path} is not in {above}.queues, so it does not exist: {lost}, and jobs sent there are rejected."
        code = "unlisted-queue"
    fix = fixes.change_keys(tree, "Remove its keys", remove=[each.key for each in entries])
    return DraftWarning(code, message, above, first, fix, above)
