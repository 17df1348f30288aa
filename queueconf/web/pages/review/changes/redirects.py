"""Where to go after a step that may have renamed or removed the queue on screen."""

from collections.abc import Callable
from urllib.parse import parse_qsl, urlencode, urlsplit

from queueconf.core.spec.model import Spec
from queueconf.evaluation.evaluated_spec import EvaluatedSpec

# The parts of an address that name a queue, and those that open a form on it.
QUEUE_PARTS = ("queue", "parent", "under", "left", "right")
FORM_PARTS = ("do", "open", "key")


def follow_queue_moves(address: str, before: EvaluatedSpec, after: EvaluatedSpec, moved: Callable[[str], str]) -> str:
    """The address with each queue under its new path or, if it is gone, replaced by its nearest ancestor."""
    url = urlsplit(address)
    # In the table `queue` is a tick, which must not pass to another queue.
    has_ticks = url.path.endswith("/table/")
    parts, is_gone = [], False
    for name, value in parse_qsl(url.query):
        if _is_named(before.spec, name, value) and not _is_named(after.spec, name, value):
            is_gone = True
        elif name not in QUEUE_PARTS or not before.tree.find(value):
            parts.append((name, value))
        elif after.tree.find(path := moved(value)):
            parts.append((name, path))
        elif not (has_ticks and name == "queue"):
            is_gone = True
            parts.append((name, _nearest_ancestor(value, after, moved)))
    query = urlencode([(name, value) for name, value in parts if value and not (is_gone and name in FORM_PARTS)])
    return url._replace(query=query).geturl()


def _is_named(spec: Spec, part: str, name: str) -> bool:
    """Whether this part of an address names a preset or a scenario that is there."""
    return (part == "preset" and name in spec.presets) or (part == "scenario" and spec.scenario(name) is not None)


def _nearest_ancestor(path: str, content: EvaluatedSpec, moved: Callable[[str], str]) -> str:
    while path := content.spec.paths.split(path)[0]:
        if content.tree.find(moved(path)):
            return moved(path)
    return ""
