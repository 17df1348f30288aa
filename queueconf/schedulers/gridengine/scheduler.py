"""Implements the Scheduler protocol for Grid Engine, by naming the function that does each part."""

from collections.abc import Sequence

from queueconf.core.protocols.what_if import WhatIf
from queueconf.core.spec.model import Spec
from queueconf.core.spec.paths import SLASHED
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.base.scheduler import BaseScheduler
from queueconf.schedulers.gridengine import keys, rollout
from queueconf.schedulers.gridengine.all_checks import CHECKS
from queueconf.schedulers.gridengine.editors import EDITORS
from queueconf.schedulers.gridengine.example_cluster import example
from queueconf.schedulers.gridengine.files import read, scripts, shorthand, update, validation, write
from queueconf.schedulers.gridengine.resolve.tree import GridTree
from queueconf.schedulers.gridengine.what_if import HostJoins


class GridEngine(BaseScheduler):
    name = read.NAME
    title = "Grid Engine"
    versions = validation.VERSIONS
    default_version = validation.VERSIONS[0]
    paths = SLASHED
    input_help = "What qconf -sq QUEUE and qconf -shgrp @GROUP print, as a file for each or all in one."
    example_name = "institute"
    editors = EDITORS
    what_if: WhatIf = HostJoins()
    default_folder = "/etc/gridengine/queues"
    reload_command = f"sh {scripts.LOAD}"

    read_update = staticmethod(update.read_update)
    key = staticmethod(keys.key_of)
    validate_spec = staticmethod(validation.validate_spec)
    prepare = staticmethod(validation.prepare)
    expand_edit = staticmethod(shorthand.expand_edit)
    expand_spec = staticmethod(shorthand.expand_spec)
    plan = staticmethod(rollout.plan)
    write = staticmethod(write.write)
    read = staticmethod(read.read)
    example = staticmethod(example)

    def can_read(self, files: Sequence[InputFile]) -> bool:
        return any(map(read.holds_objects, files))

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        return list(read.notices(files, spec))

    def resolve(self, spec: Spec) -> GridTree:
        return GridTree(spec, CHECKS)
