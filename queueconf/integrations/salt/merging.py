"""Salt's two ways to merge, on any nested dicts and lists.

Both alter the earlier mapping in place, as Salt does. That is how an override reaches every alias of a mapping.
"""

from typing import Any

from queueconf.integrations.salt.typed import SaltFails

STRATEGY = "__"
STRATEGIES = ("merge-last", "merge-first", "overwrite", "remove")


def copied(value: Any) -> Any:
    """No part of the copy is there twice, and its scalars are the same objects."""
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value


def merge_into(earlier: dict[Any, Any], later: dict[Any, Any]) -> dict[Any, Any]:
    for key, value in list(later.items()):
        if isinstance(value, dict) and isinstance(earlier.get(key), dict):
            merge_into(earlier[key], value)
        else:
            earlier[key] = value
    return earlier


def stacked(earlier: Any, later: Any) -> Any:
    """By the rules of the stack pillar, where a `__` key may name a strategy."""
    if isinstance(earlier, list) and isinstance(later, list):
        return _stacked_lists(earlier, later)
    if not (isinstance(earlier, dict) and isinstance(later, dict)):
        return _without_strategies(later)
    strategy = _known(later.pop(STRATEGY, "merge-last"))
    if strategy == "overwrite":
        return _without_strategies(later)
    for key, value in list(later.items()):
        if strategy == "remove":
            earlier.pop(key, None)
        elif key not in earlier:
            earlier[key] = _without_strategies(value)
        elif strategy == "merge-first":
            earlier[key] = stacked(_without_strategies(value), earlier[key])
        else:
            earlier[key] = stacked(earlier[key], value)
    return earlier


def _stacked_lists(earlier: list[Any], later: list[Any]) -> list[Any]:
    match _known(later.pop(0)[STRATEGY]) if _names_strategy(later) else "merge-last":
        case "overwrite":
            return later
        case "remove":
            unwanted = _typed(later)
            return [item for item in earlier if _typed(item) not in unwanted]
        case "merge-first":
            return later + earlier
    return earlier + later


def _typed(value: Any) -> Any:
    """Salt compares values and not their text, so removing 1 removes true and 1.0, and leaves '1'."""
    if isinstance(value, dict):
        return {_typed(key): _typed(item) for key, item in value.items()}
    return [_typed(item) for item in value] if isinstance(value, list) else getattr(value, "typed", value)


def _names_strategy(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict) and STRATEGY in items[0]


def _known(strategy: Any) -> str:
    if strategy not in STRATEGIES:
        raise SaltFails(f"there is no merge strategy “{strategy}”, only {', '.join(STRATEGIES)}")
    return str(strategy)


def _without_strategies(value: Any) -> Any:
    if isinstance(value, dict):
        value.pop(STRATEGY, None)
        for item in value.values():
            _without_strategies(item)
    elif isinstance(value, list) and _names_strategy(value):
        del value[0]
    return value
