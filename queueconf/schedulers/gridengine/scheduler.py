"""Grid Engine behind the Scheduler protocol."""

from collections.abc import Sequence

from queueconf.core.edits import Edit
from queueconf.core.protocols.what_if import WhatIf
from queueconf.core.results.rollout import Plan
from queueconf.core.spec.model import Address, Spec
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.gridengine import keys, rollout
from queueconf.schedulers.gridengine.check.tree import CheckedTree
from queueconf.schedulers.gridengine.editors import EDITORS
from queueconf.schedulers.gridengine.example_cluster import example
from queueconf.schedulers.gridengine.files import read, scripts, shorthand, update, vet, write
from queueconf.schedulers.gridengine.what_if import HostJoins


class GridEngine:
    name = read.NAME
    title = "Grid Engine"
    versions: tuple[str, ...] = vet.VERSIONS
    default_version = vet.VERSIONS[0]
    separator = "/"
    noun = "queue"
    caveat = ""
    accepts = "What qconf -sq QUEUE and qconf -shgrp @GROUP print, as a file for each or all in one."
    main_file = ""
    example_name = "institute"
    editors = EDITORS
    what_if: WhatIf = HostJoins()
    usual_folder = "/etc/gridengine/queues"
    reload_command = f"sh {scripts.LOAD}"

    def recognises(self, files: Sequence[InputFile]) -> bool:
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

    def vet(self, spec: Spec) -> None:
        vet.vet(spec)

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        return vet.prepare(spec, edit)

    def edits_in_full(self, spec: Spec, edit: Edit) -> list[Edit]:
        return shorthand.edits_in_full(spec, edit)

    def spec_in_full(self, spec: Spec) -> Spec:
        return shorthand.spec_in_full(spec)

    def resolve(self, spec: Spec) -> CheckedTree:
        return CheckedTree(spec)

    def plan(self, old: Spec, new: Spec) -> Plan:
        return rollout.plan(old, new)
