"""The least that a scheduler has to write. Its file is nested YAML, and its paths have dots but no flat keys."""

from queueconf.core.compose import Composition
from queueconf.core.protocols.editors import Editors
from queueconf.core.protocols.scheduler import ValueType
from queueconf.core.protocols.tree import Field
from queueconf.core.results.findings import Finding, Severity
from queueconf.core.spec.model import Address, QueueSpec, Section
from queueconf.core.spec.paths import DOTTED_TREE
from queueconf.core.spec.specfile import to_yaml
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.base.editors import BaseHierarchyEditor, BasePropertiesEditor
from queueconf.schedulers.base.listed_tree import ListedQueue, ListedTree
from queueconf.schedulers.base.scheduler import BaseScheduler
from queueconf.schedulers.base.tree import Checks
from queueconf.schedulers.base.values import invalid_candidate, resolve_key
from tests.schedulers.toy.records import records_type

ROOT = "all"
EXAMPLE = b"""\
toy:
  name: all
  queues:
  - name: lab
    resources.max.cpu: 64
    limits:
    - users: [ann, bob]
      most: {cpu: 8}
    queues:
    - name: batch
      resources.max.cpu: 48
  - name: web
    resources.max.cpu: 16
"""
VALUE_TYPES = {"resources.max.cpu": ValueType(int, 0), "limits": records_type(["users", "most"])}


class ToyQueue(ListedQueue):
    kind = "queue"

    def fields(self):
        return [Field(name, "Limits", help="") for name in VALUE_TYPES]

    def resolve(self, name):
        at = self.address(name)
        return resolve_key(self.tree.composition, at, VALUE_TYPES[name], key=TOY.key(at), title=TOY.title)


class ToyTree(ListedTree):
    def make_queue(self, path):
        return ToyQueue(self, path)


class ToyProperties(BasePropertiesEditor):
    default_columns = tuple(VALUE_TYPES)


class Toy(BaseScheduler):
    name = "toy"
    title = "Toy"
    versions = ("1",)
    default_version = "1"
    input_help = "A toy.yaml."
    main_file = "toy.yaml"
    example_name = "playground"
    paths = DOTTED_TREE
    value_types = VALUE_TYPES
    editors = Editors(BaseHierarchyEditor(DOTTED_TREE), ToyProperties())

    def can_read(self, files):
        return any(file.data.startswith(b"toy:") for file in files)

    def read(self, files):
        if not self.can_read(files[:1]):
            raise InputError("This is no toy.yaml.")
        queues = dict(_read_queues(yamltext.load(files[0])["toy"], ""))
        return self.empty(self.default_version).model_copy(update={"queues": queues})

    def write(self, spec):
        return {self.main_file: to_yaml({"toy": _write_queue(Composition(spec).plain, ROOT)}).encode()}

    def empty(self, version):
        return super().empty(version).model_copy(update={"queues": {ROOT: QueueSpec()}})

    def example(self):
        return self.read([InputFile(self.main_file, EXAMPLE)])

    def resolve(self, spec):
        return ToyTree(spec, CHECKS)


def _read_queues(node, parent):
    path, children = DOTTED_TREE.join(parent, node.pop("name")), node.pop("queues", [])
    yield path, QueueSpec(set={key: text if isinstance(text, str) else to_yaml(text) for key, text in node.items()})
    for child in children:
        yield from _read_queues(child, path)


def _write_queue(spec, path):
    node = {"name": spec.paths.name(path)}
    for key, text in spec.values_in(Section.QUEUE, path).items():
        node[key] = yamltext.load(InputFile(key, text.encode())) if key == "limits" else text
    children = [_write_queue(spec, spec.paths.join(path, name)) for name in spec.children().get(path, ())]
    return node | {"queues": children} if children else node


def _find_errors(tree):
    for queue in tree.walk():
        for name in VALUE_TYPES:
            if invalid := invalid_candidate(queue.value(name)):
                at = Address(section=Section.QUEUE, queue=queue.path, name=name)
                yield Finding("bad-value", Severity.ERROR, f"{name} {invalid.why}.", queue.path, address=at)


CHECKS = Checks(_find_errors, find_warnings=lambda tree: ())
TOY = Toy()
