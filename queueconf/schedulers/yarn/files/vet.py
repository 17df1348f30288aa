"""Refuses specs and edits that no capacity-scheduler.xml could hold."""

import codecs
import re

from queueconf.core.edits import Edit, SetChildren, SetNodes, SetValue, SetVersion, UnsetValue
from queueconf.core.inputs import MAX_DEPTH, MAX_QUEUES, InputError
from queueconf.core.resources import MEMORY, Resources
from queueconf.core.spec import Address, Section, Spec
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.files import daemons
from queueconf.schedulers.yarn.files.definitions import definitions_in
from queueconf.schedulers.yarn.files.read import is_ordinary_name
from queueconf.schedulers.yarn.releases import RELEASES
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def prepare(spec: Spec, edit: Edit) -> Edit:
    if isinstance(edit, SetNodes):
        _vet_nodes(edit.apply(spec))
    if isinstance(edit, SetVersion) and edit.version not in RELEASES:
        raise InputError(f"queueconf does not model YARN {edit.version}. It knows {', '.join(RELEASES)}.")
    if isinstance(edit, SetChildren):
        _vet_children(spec, edit)
    if not isinstance(edit, SetValue | UnsetValue):
        return edit
    at = edit.at
    if isinstance(edit, SetValue):
        name = java.trim(at.name)
        if not name:
            raise InputError("Give the key a name.")
        _vet_text(name, edit.value)
        at = at.model_copy(update={"name": name})
    if at.section is not Section.SITE:
        # People paste whole keys, and a descendant's key can be typed on its ancestor.
        at = _where_authored(at.name if at.name.startswith("yarn.") else keys.key_of(at), spec)
    if isinstance(edit, SetValue) and spec.text_at(at) is None and not _may_be_stored(at, spec):
        raise InputError(f"The scheduler does not use {at.name}. Revisions are permanent, so such keys are not stored.")
    if at.section is Section.QUEUE and at.name == "queues" and spec.text_at(at) is None:
        raise InputError("Queues cannot be added or removed here. Change the list in the file and import that.")
    prepared = edit.model_copy(update={"at": at})
    if at.name.endswith("queues"):
        vet_size(prepared.apply(spec))
    return prepared


def _where_authored(key: str, spec: Spec) -> Address:
    """A stray key stays on its ancestor when an edit adds the queue that it names."""
    usual = at = keys.address_of(key, spec)
    while spec.text_at(at) is None and "." in at.queue:
        parent, _, name = at.queue.rpartition(".")
        at = Address(section=Section.QUEUE, queue=parent, name=f"{name}.{at.name}")
    return usual if spec.text_at(at) is None else at


def _may_be_stored(at: Address, spec: Spec) -> bool:
    if at.section is Section.OTHER:
        return not daemons.looks_secret(at.name)
    if at.section is not Section.SITE or daemons.matters(at.name):
        return True
    config = Config(spec)
    return any(at.name in config.unknown_variables(raw) for raw in config.raw.values() if "${" in raw)


def vet(spec: Spec) -> None:
    _vet_nodes(spec)
    _vet_files(spec)
    for path in spec.queues.keys() - {keys.ROOT}:
        parent, _, name = path.rpartition(".")
        if not path.startswith(keys.ROOT + ".") or not is_ordinary_name(name):
            raise InputError(f"“{path}” is not a full queue path, such as root.analytics.bi.")
        if parent != keys.ROOT and parent not in spec.queues:
            raise InputError(f"{path} is listed, but its parent {parent} is not.")
    authored = [(Section.OTHER, "", ""), (Section.SETTINGS, "", keys.PREFIX)]
    for section, path, prefix in authored + [(Section.QUEUE, path, keys.queue_key(path, "")) for path in spec.queues]:
        for name in spec.values_in(section, path):
            home = keys.place_of(prefix + name, spec.queues)
            # Not the queue: a stray key stays on its ancestor when an edit adds the queue that it names.
            if home[0] is not section:
                raise InputError(f"Move {name} from {path or section} to {home[1] or home[0]}, as {home[2]}.")
    vet_keys(spec)


def vet_keys(spec: Spec) -> None:
    for key, text in keys.native_values(spec).items():
        _vet_text(key, text)
    vet_size(spec)


def vet_size(spec: Spec) -> None:
    """Lists that use variables or dotted names can reach more queues than the spec's own paths show."""
    for count, _ in enumerate(YarnTree(spec).walk()):
        if count == MAX_QUEUES:
            raise InputError(f"The tree is past the limit of {MAX_QUEUES:,} queues.")


def _vet_children(spec: Spec, edit: SetChildren) -> None:
    if edit.queue != keys.ROOT and edit.queue not in spec.queues:
        raise InputError(f"There is no queue {edit.queue}.")
    for name in edit.children:
        _vet_text(name, "")
        if not is_ordinary_name(name):
            raise InputError(f"“{name}” cannot name a queue: use no dot, comma, variable or outer space.")
    if edit.queue.count(".") + 1 >= MAX_DEPTH or len(spec.queues) + len(edit.children) > MAX_QUEUES:
        raise InputError(f"The tree would be past the limit of {MAX_QUEUES:,} queues or {MAX_DEPTH} levels.")


def _vet_text(key: str, text: str) -> None:
    if found := _NOT_XML.search(key + text):
        raise InputError(f"{key!r} holds the character U+{ord(found[0]):04X}, which XML cannot carry.")


def _vet_nodes(spec: Spec) -> None:
    for group in spec.nodes:
        if not Resources.parse(group.resources)[MEMORY]:
            raise InputError(f"“{group.resources}” gives the nodes no {MEMORY}. Write memory-mb=32768,vcores=32.")
        if not re.fullmatch(r"([0-9a-zA-Z][0-9a-zA-Z_-]{0,254})?", group.label):
            raise InputError(f"YARN takes only letters, digits, - and _ in a node label, so not “{group.label}”.")


def _vet_files(spec: Spec) -> None:
    names = [file.name for file in spec.files]
    if names and (names[0] != keys.MAIN_FILE or len(set(names)) < len(names)):
        raise InputError(f"The first of `files` must be {keys.MAIN_FILE}, and no name may be there twice.")
    for file in spec.files:
        try:
            file.text.encode(codecs.lookup(file.encoding).name)
        except (LookupError, UnicodeError, ValueError):
            raise InputError(f"The text cannot be written as {file.encoding}.", file=file.name) from None
    definitions_in(spec.files)
