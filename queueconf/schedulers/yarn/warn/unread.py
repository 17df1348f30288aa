"""Keys that nothing reads."""

from collections.abc import Iterator
from difflib import get_close_matches

from queueconf.core.edits import SetValue, UnsetValue
from queueconf.core.findings import Finding, Fix
from queueconf.schedulers.yarn.check.codes import finding
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_NAMES = [row.name for row in PROPERTIES if row.lookup]


def typos(tree: YarnTree) -> Iterator[Finding]:
    for path, authored in tree.spec.queues.items():
        queue = tree.find(path)
        for name, text in authored.set.items():
            if queue and name not in tree.rows and "." not in name:
                for meant in get_close_matches(name, _NAMES, 1, 0.85):
                    edits = UnsetValue(at=queue.address(name)), SetValue(at=queue.address(meant), value=text)
                    message = f"YARN never reads {name}. The real name is {meant}."
                    yield finding(tree, "unread-key", message, path, queue.key(name), Fix(f"Rename to {meant}", edits))
