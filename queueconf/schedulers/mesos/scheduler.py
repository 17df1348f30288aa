"""Mesos behind the Scheduler protocol."""

from collections.abc import Iterable, Mapping, Sequence

from queueconf.core.edits import Edit
from queueconf.core.protocols.what_if import WhatIf
from queueconf.core.results.findings import Finding
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.model import Address, Spec
from queueconf.core.spec.usage import Usage
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.mesos import keys, roles, rollout
from queueconf.schedulers.mesos.check.calls import refused_calls
from queueconf.schedulers.mesos.check.tree import CheckedRoleTree
from queueconf.schedulers.mesos.editors import EDITORS
from queueconf.schedulers.mesos.example_cluster import example
from queueconf.schedulers.mesos.files import documents, notices, read, snapshot, updating, validation, write
from queueconf.schedulers.mesos.subscribing import Subscribing


class Mesos:
    name = "mesos"
    title = "Mesos"
    versions: tuple[str, ...] = keys.VERSIONS
    default_version = keys.VERSIONS[-1]
    separator = roles.SEPARATOR
    noun = "role"
    accuracy_note = "Answers for Mesos are checked against its source and its examples, not against a live master."
    input_help = documents.ACCEPTS
    main_file = ""
    example_name = "mesos-example"
    usage_source = snapshot.SOURCE
    default_folder = "/etc/mesos/queueconf"
    reload_command = write.SEND_BOTH
    editors = EDITORS
    what_if: WhatIf = Subscribing()

    def can_read(self, files: Sequence[InputFile]) -> bool:
        return documents.can_read(files)

    def read(self, files: Sequence[InputFile]) -> Spec:
        spec = read.read(files, self.default_version)
        validation.validate_spec(spec)
        return spec

    def read_update(self, base: Spec, files: Sequence[InputFile]) -> tuple[Spec, list[str]]:
        spec, notes = updating.read_update(base, files)
        validation.validate_spec(spec)
        return spec, notes

    def refusals_as_sent(self, files: Sequence[InputFile]) -> Iterable[Finding]:
        return refused_calls(files)

    def read_usage(self, files: Sequence[InputFile]) -> Usage:
        return snapshot.read_usage(files)

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        return notices.notices(files)

    def empty(self, version: str) -> Spec:
        return read.empty(version)

    def example(self) -> Spec:
        return example(self.default_version)

    def write(self, spec: Spec) -> dict[str, bytes]:
        return write.write(spec)

    def write_after(self, spec: Spec, earlier: Mapping[str, bytes]) -> dict[str, bytes]:
        return write.write_after(spec, earlier)

    def key(self, address: Address) -> str:
        return keys.key_of(address)

    def validate_spec(self, spec: Spec) -> None:
        validation.validate_spec(spec)

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        return validation.prepare(spec, edit)

    def resolve(self, spec: Spec) -> CheckedRoleTree:
        return CheckedRoleTree(spec)

    def plan(self, old: Spec, new: Spec) -> RolloutPlan:
        return rollout.plan(old, new)
