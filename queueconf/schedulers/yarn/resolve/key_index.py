"""Indexes a configuration's keys by what their names say. An edit of a value leaves all of this as it is."""

import re
from dataclasses import dataclass
from functools import cached_property

from queueconf.schedulers.yarn import keys, releases
from queueconf.schedulers.yarn.resolve.layout import Layout


@dataclass(frozen=True)
class KeyIndex:
    all_keys: list[str]
    layout: Layout
    version: str

    @cached_property
    def label_keys(self) -> list[str]:
        part = keys.LABELS + "."
        return [key for key in self.all_keys if part in key and key.startswith(keys.PREFIX)]

    @cached_property
    def labels_by_path(self) -> dict[str, set[str]]:
        """Maps each queue path to the labels that any of its keys names, whether or not YARN reads that key."""
        labels: dict[str, set[str]] = {}
        for key in self.label_keys:
            path, _, rest = key.removeprefix(keys.PREFIX).partition(keys.LABELS + ".")
            if path and "." in rest:
                labels.setdefault(path[:-1], {""}).add(rest.partition(".")[0])
        return labels

    @cached_property
    def weighted_users_by_path(self) -> dict[str, list[str]]:
        users: dict[str, list[str]] = {}
        for key in self.all_keys:
            if key.endswith(".weight") and key.startswith(keys.PREFIX):
                path, _, user = key[len(keys.PREFIX) : -len(".weight")].partition(".user-settings.")
                if user and (releases.RELEASES[self.version].weighs_any_user or re.fullmatch(r"\w+", user, re.A)):
                    users.setdefault(path, []).append(user)
        return users

    @cached_property
    def keys_by_owner(self) -> dict[str, list[str]]:
        """The keys with the scheduler's prefix, by the deepest static queue that each starts with, or else under ""."""
        found: dict[str, list[str]] = {}
        path, head = "", None
        for key in self.all_keys:
            # Neighbours mostly start alike.
            if head != (head := key.rpartition(".")[0]):
                path = self.layout.owner(key)
            if path or key.startswith(keys.PREFIX):
                found.setdefault(path, []).append(key)
        return found

    @cached_property
    def names_in_v2_templates(self) -> set[str]:
        """The properties that any v2 template sets, and perhaps a few other names."""
        in_templates = (key for key in self.all_keys if "template." in key)
        return {key[found.end() :] for key in in_templates for found in re.finditer(r"template\.", key)}

    @cached_property
    def allocation_keys(self) -> list[str]:
        return [key for key in self.all_keys if "maximum-allocation" in key]

    @cached_property
    def switched_paths(self) -> list[str]:
        """The static queues that have a key which may let YARN create queues there, or make them plan queues."""
        endings = (f".{keys.V1}enabled", f".{keys.V2}enabled", ".reservable")
        switches = [key.removeprefix(keys.PREFIX) for key in self.all_keys if key.endswith(endings)]
        return self.layout.in_order({key.removesuffix(end) for key in switches for end in endings if key.endswith(end)})
