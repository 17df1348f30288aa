"""Builds the request bodies for the mutation API, PUT /ws/v1/cluster/scheduler-conf.

They set and unset single keys, the lists of children too. They never use remove-queue, which deletes by an unescaped
regex and so takes root.a_b along with root.a.b, nor add-queue, which appends to the list and clears an ordering policy.
"""

from collections.abc import Iterator, Mapping
from xml.sax.saxutils import escape

from queueconf.core.spec.model import Section
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout.step_keys import KeyChanges

ENDPOINT = "/ws/v1/cluster/scheduler-conf"
FILE = "sched-conf.xml"


def diff_keys(before: Mapping[str, str], after: Mapping[str, str]) -> KeyChanges:
    removed: KeyChanges = dict.fromkeys(key for key in before if key not in after)
    return {key: text for key, text in after.items() if before.get(key) != text} | removed


def api_obstacles(changes: KeyChanges, *trees: YarnTree) -> Iterator[str]:
    """Yields the reasons why a configuration store would not end up with the same keys as the file."""
    for key, text in changes.items():
        if text == "":
            yield f"{key} is set to an empty value, which the API takes as removing it"
        elif java.trim(key) != key or not key:
            yield f"the API trims the key “{key}”"
    for tree in trees:
        for key in tree.config.site.final:
            if key in tree.config.own or key in changes:
                yield f"{keys.SITE_FILE} makes {key} final, which holds against the file but not against a store"


def body(changes: KeyChanges, paths: set[str]) -> bytes:
    by_queue: dict[str, KeyChanges] = {}
    for key in sorted(changes):
        section, path, name = keys.locate_key(key, paths)
        by_queue.setdefault(path, {})[name if section is Section.QUEUE else key] = changes[key]
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<sched-conf>"]
    for path in sorted(by_queue.keys() - {""}):
        lines += ["  <update-queue>", f"    <queue-name>{_escape(path)}</queue-name>", "    <params>"]
        lines += [*(f"      {entry}" for entry in _entries(by_queue[path])), "    </params>", "  </update-queue>"]
    if "" in by_queue:
        lines += ["  <global-updates>", *(f"    {entry}" for entry in _entries(by_queue[""])), "  </global-updates>"]
    return "\n".join([*lines, "</sched-conf>", ""]).encode()


def _entries(changes: KeyChanges) -> Iterator[str]:
    """Only an entry without a value removes a scheduler-wide key. An empty value would be set."""
    for key, text in changes.items():
        value = "" if text is None else f"<value>{_escape(text)}</value>"
        yield f"<entry><key>{_escape(key)}</key>{value}</entry>"


def _escape(text: str) -> str:
    """Escapes line breaks too, so that they survive `curl -d`."""
    return escape(text, {"\r": "&#13;", "\n": "&#10;"})
