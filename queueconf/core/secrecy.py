"""Keeps secrets out of specs, since revisions are permanent.

A secret that the scheduler has no use for is left out. Input with one that it reads is refused, because the answers
and the export would be wrong without it. What is stored already must still open, so it gets only the narrow test.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from queueconf.core.expressions import Path
from queueconf.core.inputs import InputError
from queueconf.core.layers import dotted, keys_in, leaves
from queueconf.core.secret_text import LEFT_OUT, has_secret_word, holds_secret, is_secret, secret_spans
from queueconf.core.spec import Layer, Node, Spec
from queueconf.core.words import listing

_NOT_STORED = "Revisions are permanent, so it is not stored."
# The stack pillar's key for how to merge.
_STRATEGY = "__"


def without_secrets(value: Any, path: Path = ()) -> Any:
    """A variable's value, or a whole layer, with LEFT_OUT in place of each secret.

    The key stays, so that whatever reads it fails, and does not get an earlier layer's value or a default.
    """
    if isinstance(value, dict):
        # Without quotes, a password such as !x or {x} is read as a mapping's key.
        if len(value) == 1 and any(_is_secret(path, x) for x in value if value[x] is None or str(x).startswith("!")):
            return LEFT_OUT
        return {
            LEFT_OUT if holds_secret(str(key)) else key: without_secrets(item, (*path, _name_of(key, value)))
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [without_secrets(item, path) for item in value]
    return LEFT_OUT if _is_secret(path, value) else value


def _is_secret(path: Path, scalar: object) -> bool:
    return scalar is not None and path[-1:] not in ((), (_STRATEGY,)) and is_secret(".".join(path), str(scalar))


def _name_of(key: object, holder: dict[Any, Any]) -> str:
    """Lists of properties and of environment variables are written {name: db_pass, value: x}."""
    if key == "value":
        return str(holder.get("name") or holder.get("key") or key)
    return str(key)


def secrets_in(value: Any, path: Path = ()) -> list[Path]:
    """What `without_secrets` leaves out."""
    had = set(left_out_in(value, path))
    return [each for each in left_out_in(without_secrets(value, path), path) if each not in had]


def left_out_in(value: Any, path: Path = ()) -> Iterator[Path]:
    if path and LEFT_OUT in (value, path[-1]):
        yield path
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from left_out_in(item, (*path, str(key)))


def left_out_notice(places: Sequence[str]) -> str:
    return f"Left out what looks like a secret, since revisions are permanent: {listing(places, 20)}."


def kept_secrets_notices(spec: Spec) -> Iterator[str]:
    """A queues.yaml or a bundle can bring some, since those must open whole."""
    places = [dotted(path) for layer in spec.layers for path in secrets_in(layer.values)]
    places += [key for key, text in spec.other.items() if is_secret(key, text)]
    places += [file.name for file in spec.files if any(secret_spans(file.text, is_prose=True))]
    if places:
        yield f"Kept as it is, though it may hold a secret: {listing(places, 20)}. If so, take that out first."


def refusal_of(name: str) -> InputError:
    return InputError(f"{name} may be a secret. {_NOT_STORED} Remove it.")


def refuse_secret_variable(path: Path, value: Node) -> None:
    refuse_secrets_in(path, "The name")
    if paths := secrets_in(value, path):
        raise refusal_of(dotted(paths[0]))


def refuse_secrets_in(value: Any, name: str = "This") -> None:
    """By shape alone, for values that cannot be left out."""
    if isinstance(value, str) and holds_secret(value):
        raise InputError(f"{name} seems to hold a password, a key or a token. {_NOT_STORED} Take that out.")
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            refuse_secrets_in(item, name)


def refuse_secret_file(name: str, text: str) -> None:
    """For a file that is kept whole, once all that can be left out of it has been."""
    if span := min(secret_spans(text), default=None):
        cause = f"This seems to hold a password, a key or a token, and not in a comment. {_NOT_STORED}"
        raise InputError(f"{cause} Take that out.", file=name, line=text.count("\n", 0, span[0]) + 1)


def refuse_stored_secrets(layers: Iterable[Layer]) -> None:
    """No version stored these, so they were written into the file by hand."""
    for path, value in (leaf for layer in layers for leaf in leaves(layer.values)):
        if any(map(has_secret_word, [".".join(path), *keys_in(value)])):
            refuse_secret_variable(path, value)
