"""Mends the URL to return to after an undo or a redo, which may have renamed or removed the queue on screen."""

from collections.abc import Callable
from urllib.parse import parse_qsl, urlencode, urlsplit

from queueconf.core.spec.model import Spec
from queueconf.evaluation.evaluated_spec import EvaluatedSpec

# The query parameters that name a queue, and those that open a form on it.
QUEUE_PARAMETERS = ("queue", "parent", "under", "left", "right")
FORM_PARAMETERS = ("do", "open", "key")


def follow_queue_moves(
    address: str, before: EvaluatedSpec, after: EvaluatedSpec, new_path_of: Callable[[str], str]
) -> str:
    """Returns the URL with each queue under its new path. A queue that is gone gives way to its nearest ancestor.

    If something that the URL names is gone, any form that was open on it is closed.
    """
    url = urlsplit(address)
    # On the Table page, `queue` lists the ticked queues. A tick must not pass to an ancestor.
    has_ticks = url.path.endswith("/table/")
    kept, is_gone = [], False
    for name, value in parse_qsl(url.query):
        if _names_preset_or_scenario(before.spec, name, value) and not _names_preset_or_scenario(
            after.spec, name, value
        ):
            is_gone = True
        elif name not in QUEUE_PARAMETERS or not before.tree.find(value):
            kept.append((name, value))
        elif after.tree.find(path := new_path_of(value)):
            kept.append((name, path))
        elif not (has_ticks and name == "queue"):
            is_gone = True
            kept.append((name, _nearest_ancestor(value, after, new_path_of)))
    query = urlencode([(name, value) for name, value in kept if value and not (is_gone and name in FORM_PARAMETERS)])
    return url._replace(query=query).geturl()


def _names_preset_or_scenario(spec: Spec, parameter: str, name: str) -> bool:
    """Whether this query parameter names a preset or a scenario that the spec has."""
    return (parameter == "preset" and name in spec.presets) or (
        parameter == "scenario" and spec.scenario(name) is not None
    )


def _nearest_ancestor(path: str, content: EvaluatedSpec, new_path_of: Callable[[str], str]) -> str:
    while path := content.spec.paths.split(path)[0]:
        if content.tree.find(new_path_of(path)):
            return new_path_of(path)
    return ""
