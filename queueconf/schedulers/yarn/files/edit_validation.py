"""Checks a user's edit before it is stored, and puts its key into the standard form.

It refuses any edit that would leave a spec which validation.py refuses.
"""

from queueconf.core.edits import (
    CopyQueue,
    Edit,
    MoveQueue,
    SetChildren,
    SetFile,
    SetNodes,
    SetPresetValue,
    SetValue,
    SetVariable,
    SetVersion,
    TreeEdit,
    UnsetValue,
)
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.files import daemon_files, size_limits, write
from queueconf.schedulers.yarn.files.validation import (
    validate_nodes,
    validate_preset_value,
    validate_text,
    validate_variable,
)
from queueconf.schedulers.yarn.hadoop_xml.definitions import base_name, read_definitions
from queueconf.schedulers.yarn.releases import RELEASES
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.layout import check_queue
from queueconf.schedulers.yarn.resolve.rules import rules_file_name
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def prepare_edit(spec: Spec, edit: Edit) -> Edit:
    """Returns the edit with its key in standard form. Raises InputError for one that no file could hold."""
    if isinstance(edit, SetFile):
        _require_rules_file_name(spec, edit.file.name)
        return SetFile(file=edit.file, main=None if spec.files else write.BLANK_FILE)
    if isinstance(edit, SetNodes):
        validate_nodes(after := edit.apply(spec))
        size_limits.check_size(after)
    if isinstance(edit, SetVersion) and edit.version not in RELEASES:
        raise InputError(f"queueconf does not model YARN {edit.version}. It knows {', '.join(RELEASES)}.")
    if isinstance(edit, TreeEdit):
        _validate_tree_edit(spec, edit)
    if isinstance(edit, SetPresetValue) and edit.value is not None:
        validate_preset_value(edit.name, edit.value)
    if isinstance(edit, SetVariable):
        validate_variable(edit.path, edit.value)
    if not isinstance(edit, SetValue | UnsetValue):
        return edit
    at = edit.at
    if isinstance(edit, SetValue):
        name = java.trim(at.name)
        if not name:
            raise InputError("Give the key a name.")
        validate_text(name, edit.value)
        at = at.model_copy(update={"name": name})
    if at.section is not Section.SITE:
        # People paste whole keys, and a descendant's key can be typed on its ancestor.
        at = keys.address_of(at.name if at.name.startswith("yarn.") else keys.key_of(at), spec)
    if isinstance(edit, SetValue) and spec.text_at(at) is None and not _may_be_stored(at, spec):
        raise InputError(f"The scheduler does not use {at.name}. Revisions are permanent, so such keys are not stored.")
    if at.section is Section.QUEUE and at.name == "queues" and spec.text_at(at) is None:
        raise InputError("The list of queues follows from the tree. Add or remove a queue instead.")
    prepared = edit.model_copy(update={"at": at})
    if at.name.endswith("queues"):
        size_limits.check_size(prepared.apply(spec))
    return prepared


def _require_rules_file_name(spec: Spec, name: str) -> None:
    found = read_definitions(spec.files)
    xml_files = {
        keys.MAIN_FILE,
        keys.SITE_FILE,
        *found.root_tags,
        *(base_name(include.href) for include in found.missing),
    }
    if name in xml_files or name != rules_file_name(YarnTree(spec)):
        raise InputError(f"{name} is not the file that {keys.JSON_FILE.removeprefix(keys.PREFIX)} names.")


def _may_be_stored(at: Address, spec: Spec) -> bool:
    """A site key is stored only if it affects the scheduler, or if a value uses it as a variable."""
    if at.section is not Section.SITE or daemon_files.affects_scheduler(at.name):
        return True
    config = Config(spec)
    return any(at.name in config.unknown_variables(raw) for raw in config.raw.values() if "${" in raw)


def _validate_tree_edit(spec: Spec, edit: TreeEdit) -> None:
    if isinstance(edit, SetChildren):
        parent, names = edit.queue, edit.children
    else:
        parent, _, name = (edit.to if isinstance(edit, MoveQueue | CopyQueue) else edit.queue).rpartition(".")
        names = (name,)
        if edit.queue == keys.ROOT:
            raise InputError(f"{keys.ROOT} always stays as it is.")
    if parent != keys.ROOT and parent not in spec.queues:
        raise InputError(f"There is no queue {parent}.")
    for name in names:
        validate_text(name, "")
        if not keys.is_ordinary_name(name):
            raise InputError(f"“{name}” cannot name a queue: use no dot, comma, variable or outer space.")
    paths = edit.apply(spec).queues
    for path in paths:
        check_queue(path, len(paths))
