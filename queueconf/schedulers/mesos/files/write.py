"""Writes a spec as the UPDATE_WEIGHTS and UPDATE_QUOTA calls.
The master keeps a weight or a quota until it is told otherwise. So the calls also reset each role that had one at
import and no longer has it, and an import records those roles as the spec's baseline.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pydantic import ValidationError

from queueconf.core.compose import Composition
from queueconf.core.spec.document import Document
from queueconf.core.spec.model import NativeFile, Spec
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import Number, in_usual_order

WEIGHTS_FILE, QUOTA_FILE = "update-weights.json", "update-quota.json"
# A master that is not the leader redirects. Without these options, curl exits with 0 after a redirect or a refusal.
POST = "curl -sS --fail-with-body --location -H 'Content-Type: application/json' --data-binary"
# To be run on a master's host. Quota goes first, since it is the call that may be refused.
SEND_BOTH = f"for call in {QUOTA_FILE} {WEIGHTS_FILE}; do {POST} @$call http://$(hostname):5050/api/v1 || exit; done"
BASELINE_FILE = "imported-roles.json"
DEFAULT_WEIGHT = 1

Scalar = int | float | str
Quota = dict[str, dict[str, dict[str, Scalar]]]


@dataclass(frozen=True)
class MasterConfig:
    """The weights, quota and settings that a master gets from `plain`, a spec with no presets or expressions left."""

    plain: Spec

    @cached_property
    def weights(self) -> dict[str, Scalar]:
        given = self.plain.queues.items()
        return {role: _json_number(queue.set[keys.WEIGHT]) for role, queue in given if keys.WEIGHT in queue.set}

    @cached_property
    def quota(self) -> dict[str, Quota]:
        found = {role: _quota_json(queue.set) for role, queue in self.plain.queues.items() if not roles.is_nested(role)}
        return {role: quota for role, quota in found.items() if quota}

    @cached_property
    def force(self) -> bool:
        with suppress(keys.BadValue):
            return keys.parse_switch(self.plain.settings.get(keys.FORCE, "false"))
        return False

    @cached_property
    def whitelist(self) -> frozenset[str] | None:
        with suppress(keys.BadValue, KeyError):
            return frozenset(keys.parse_whitelist(self.plain.settings[keys.WHITELIST]))
        return None

    def allows(self, role: str) -> bool:
        return not roles.why_refused(role) and (self.whitelist is None or role in self.whitelist)

    def weight_resets(self, had: Iterable[str]) -> dict[str, Scalar]:
        """Returns a reset for each role in `had` that has no weight now.
        A role that the master refuses is left out, since one such entry fails the whole call.
        """
        return {role: DEFAULT_WEIGHT for role in had if role not in self.weights and self.allows(role)}

    def quota_resets(self, had: Iterable[str]) -> dict[str, Quota]:
        gone = (role for role in had if role not in self.quota and self.allows(role))
        return {role: {} for role in gone if keys.takes_quota(role, self.plain.version)}


def write(spec: Spec) -> dict[str, bytes]:
    sent, had = MasterConfig(Composition(spec).plain), baseline_of(spec)
    return {
        QUOTA_FILE: quota_call(sent.quota | sent.quota_resets(had.quota), force=sent.force),
        WEIGHTS_FILE: weights_call(sent.weights | sent.weight_resets(had.weights)),
    }


def write_after(spec: Spec, earlier: Mapping[str, bytes]) -> dict[str, bytes]:
    """Writes the calls, with a reset for each role that an earlier export named and that is no longer configured."""
    infos = json.loads(earlier[WEIGHTS_FILE])["update_weights"]["weight_infos"]
    configs = json.loads(earlier[QUOTA_FILE])["update_quota"]["quota_configs"]
    had = baseline_of(spec)
    weights = [*had.weights, *(entry["role"] for entry in infos)]
    quota = [*had.quota, *(entry["role"] for entry in configs)]
    return write(with_baseline(spec, weights, quota))


def weights_call(weights: Mapping[str, Scalar]) -> bytes:
    infos = [{"role": role, "weight": weights[role]} for role in roles.in_tree_order(weights)]
    return _call_json("update_weights", {"weight_infos": infos})


def quota_call(quota: Mapping[str, Quota], *, force: bool) -> bytes:
    configs = [{"role": role, **quota[role]} for role in roles.in_tree_order(quota)]
    return _call_json("update_quota", {"force": force, "quota_configs": configs})


def _call_json(name: str, body: object) -> bytes:
    return json.dumps({"type": name.upper(), name: body}, indent=2, ensure_ascii=False).encode() + b"\n"


def _quota_json(values: Mapping[str, str]) -> Quota:
    named = {key: text for name, text in values.items() if (key := keys.quota_key(name))}
    resources = in_usual_order(resource for _, resource in named)
    parts = {
        part: {
            resource: {"value": _json_number(named[part, resource])}
            for resource in resources
            if (part, resource) in named
        }
        for part in keys.QUOTA_PARTS
    }
    return {part: amounts for part, amounts in parts.items() if amounts}


def _json_number(text: str) -> Scalar:
    """Text that is no number goes out as it is, for the master to refuse, rather than as a guess."""
    try:
        return Number(keys.parse_number(text)).plain()
    except keys.BadValue:
        return text


class Baseline(Document):
    """The roles that had a weight, and those that had a quota, when the spec was imported."""

    weights: tuple[str, ...] = ()
    quota: tuple[str, ...] = ()


def baseline_of(spec: Spec) -> Baseline:
    if not spec.files:
        return Baseline()
    try:
        return Baseline.model_validate_json(spec.files[0].text)
    except ValidationError:
        raise InputError("This must list role names under “weights” and “quota”.", file=spec.files[0].name) from None


def with_baseline(spec: Spec, weights: Iterable[str], quota: Iterable[str]) -> Spec:
    baseline = Baseline(weights=tuple(sorted({*weights})), quota=tuple(sorted({*quota})))
    file = NativeFile(name=BASELINE_FILE, text=baseline.model_dump_json(indent=2) + "\n")
    return spec.model_copy(update={"files": (file,)})
