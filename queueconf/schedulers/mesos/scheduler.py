"""Implements the Scheduler protocol for Mesos, by naming the function that does each part."""

from collections.abc import Sequence

from queueconf.core.protocols.what_if import WhatIf
from queueconf.core.spec.model import Spec
from queueconf.core.spec.paths import SLASHED
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.base.scheduler import BaseScheduler
from queueconf.schedulers.mesos import keys, rollout
from queueconf.schedulers.mesos.all_checks import CHECKS
from queueconf.schedulers.mesos.check.errors import refused_calls
from queueconf.schedulers.mesos.editors import EDITORS
from queueconf.schedulers.mesos.example_cluster import example
from queueconf.schedulers.mesos.files import documents, read, snapshot, update, validation, write
from queueconf.schedulers.mesos.resolve.tree import RoleTree
from queueconf.schedulers.mesos.what_if import FrameworkSubscribes


class Mesos(BaseScheduler):
    name = "mesos"
    title = "Mesos"
    versions = keys.VERSIONS
    default_version = keys.VERSIONS[-1]
    paths = SLASHED
    noun = "role"
    accuracy_note = "Answers for Mesos are checked against its source and its examples, not against a live master."
    input_help = documents.INPUT_HELP
    example_name = "mesos-example"
    usage_source = snapshot.SOURCE
    default_folder = "/etc/mesos/queueconf"
    reload_command = write.SEND_BOTH
    editors = EDITORS
    what_if: WhatIf = FrameworkSubscribes()

    can_read = staticmethod(documents.can_read)
    refusals_as_sent = staticmethod(refused_calls)
    read_usage = staticmethod(snapshot.read_usage)
    write_after = staticmethod(write.write_after)
    key = staticmethod(keys.key_of)
    validate_spec = staticmethod(validation.validate_spec)
    prepare = staticmethod(validation.prepare)
    plan = staticmethod(rollout.plan)
    write = staticmethod(write.write)
    read = staticmethod(read.read)
    read_update = staticmethod(update.read_update)
    example = staticmethod(example)

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        return read.notices(files)

    def resolve(self, spec: Spec) -> RoleTree:
        return RoleTree(spec, CHECKS)
