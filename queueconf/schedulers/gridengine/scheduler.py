"""Grid Engine behind the Scheduler protocol."""

from collections.abc import Sequence

from queueconf.core.edits import Edit
from queueconf.core.protocols.what_if import WhatIf
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.model import Address, Spec
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.gridengine import keys, rollout
from queueconf.schedulers.gridengine.check.tree import CheckedGridTree
from queueconf.schedulers.gridengine.editors import EDITORS
from queueconf.schedulers.gridengine.example_cluster import example
from queueconf.schedulers.gridengine.files import read, scripts, shorthand, update, validation, write
from queueconf.schedulers.gridengine.what_if import HostJoins


class GridEngine:
    name = read.NAME
    title = "Grid Engine"
    versions: tuple[str, ...] = validation.VERSIONS
    default_version = validation.VERSIONS[0]
    separator = "/"
    noun = "queue"
    accuracy_note = ""
    input_help = "What qconf -sq QUEUE and qconf -shgrp @GROUP print, as a file for each or all in one."
    main_file = ""
    example_name = "institute"
    editors = EDITORS
    what_if: WhatIf = HostJoins()
    default_folder = "/etc/gridengine/queues"
    reload_command = f"sh {scripts.LOAD}"

    def can_read(self, files: Sequence[InputFile]) -> bool:
        return any(map(read.holds_objects, files))

    def read(self, files: Sequence[InputFile]) -> Spec:
        return read.read(files, self.default_version)

    def read_update(self, base: Spec, files: Sequence[InputFile]) -> tuple[Spec, list[str]]:
        return update.read_update(base, files)

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        return list(read.notices(files, spec))

    def empty(self, version: str) -> Spec:
        return read.empty(version)

    def example(self) -> Spec:
        return example(self.default_version)

    def write(self, spec: Spec) -> dict[str, bytes]:
        return write.write(spec)

    def key(self, address: Address) -> str:
        return keys.key_of(address)

    def validate_spec(self, spec: Spec) -> None:
        validation.validate_spec(spec)

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        return validation.prepare(spec, edit)

    def expand_edit(self, spec: Spec, edit: Edit) -> list[Edit]:
        return shorthand.expand_edit(spec, edit)

    def expand_spec(self, spec: Spec) -> Spec:
        return shorthand.expand_spec(spec)

    def resolve(self, spec: Spec) -> CheckedGridTree:
        return CheckedGridTree(spec)

    def plan(self, old: Spec, new: Spec) -> RolloutPlan:
        return rollout.plan(old, new)
