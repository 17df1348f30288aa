"""Merges nested dicts and lists in Salt's two ways: that of SLS pillars, and that of PillarStack.

Both alter the earlier mapping in place, as Salt does. That is how an override reaches every alias of a mapping.
"""

from collections.abc import Callable
from typing import Any

from queueconf.integrations.salt.salt_yaml import SaltFails

STRATEGY = "__"
STRATEGIES = ("merge-last", "merge-first", "overwrite", "remove")


def copy_nested(value: Any, convert: Callable[[Any], Any] = lambda scalar: scalar) -> Any:
    """Copies the dicts and lists, so that YAML aliases no longer share them. Each scalar goes through `convert`."""
    if isinstance(value, dict):
        return {key: copy_nested(item, convert) for key, item in value.items()}
    return [copy_nested(item, convert) for item in value] if isinstance(value, list) else convert(value)


def merge_into(earlier: dict[Any, Any], later: dict[Any, Any]) -> dict[Any, Any]:
    """Merges as Salt does by default: mappings recursively, while any other value replaces the earlier one."""
    for key, value in list(later.items()):
        if isinstance(value, dict) and isinstance(earlier.get(key), dict):
            merge_into(earlier[key], value)
        else:
            earlier[key] = value
    return earlier


def merge_by_strategy(earlier: Any, later: Any) -> Any:
    """Merges as PillarStack does, where a `__` key may name a strategy."""
    if isinstance(earlier, list) and isinstance(later, list):
        return _stacked_lists(earlier, later)
    if not (isinstance(earlier, dict) and isinstance(later, dict)):
        return _without_strategies(later)
    strategy = _check_strategy(later.pop(STRATEGY, "merge-last"))
    if strategy == "overwrite":
        return _without_strategies(later)
    for key, value in list(later.items()):
        if strategy == "remove":
            earlier.pop(key, None)
        elif key not in earlier:
            earlier[key] = _without_strategies(value)
        elif strategy == "merge-first":
            earlier[key] = merge_by_strategy(_without_strategies(value), earlier[key])
        else:
            earlier[key] = merge_by_strategy(earlier[key], value)
    return earlier


def _stacked_lists(earlier: list[Any], later: list[Any]) -> list[Any]:
    strategy = _check_strategy(later.pop(0)[STRATEGY]) if _starts_with_strategy(later) else "merge-last"
    if strategy == "overwrite":
        return later
    if strategy == "remove":
        unwanted = _as_salt_values(later)
        return [item for item in earlier if _as_salt_values(item) not in unwanted]
    return later + earlier if strategy == "merge-first" else earlier + later


def _as_salt_values(value: Any) -> Any:
    """Salt compares values and not their text, so removing 1 removes true and 1.0, and leaves '1'."""
    if isinstance(value, dict):
        return {_as_salt_values(key): _as_salt_values(item) for key, item in value.items()}
    return [_as_salt_values(item) for item in value] if isinstance(value, list) else getattr(value, "salt_value", value)


def _starts_with_strategy(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict) and STRATEGY in items[0]


def _check_strategy(strategy: Any) -> str:
    if strategy not in STRATEGIES:
        raise SaltFails(f"there is no merge strategy “{strategy}”, only {', '.join(STRATEGIES)}")
    return str(strategy)


def _without_strategies(value: Any) -> Any:
    if isinstance(value, dict):
        value.pop(STRATEGY, None)
        for item in value.values():
            _without_strategies(item)
    elif isinstance(value, list) and _starts_with_strategy(value):
        del value[0]
    return value
