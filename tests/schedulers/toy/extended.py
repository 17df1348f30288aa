"""The toy with the optional parts whose shape a scheduler declares: nodes, placement rules and a connection.

It also simulates jobs, though it has no look-ups and reads no reply that lists applications.
"""

from dataclasses import asdict, dataclass, replace

from queueconf.core.edits import SetValue
from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.protocols.editors.rules import (
    Phrase,
    Rulebook,
    RuleEdits,
    RuleEntry,
    RuleField,
    RuleList,
    RuleOptions,
    RuleSentence,
)
from queueconf.core.protocols.live import Authentication, ClusterReading, Drift, QueueLoad, RunningQueue
from queueconf.core.protocols.tree import Field, Highlight, Share
from queueconf.core.resources.amounts import Resources, ResourceType
from queueconf.core.results.provenance import Resolved, Source
from queueconf.core.results.traces import EventOutcome, JobOutcome, JobResult, JobStatus, StepResult, TraceStep
from queueconf.core.spec.model import Address, Section
from queueconf.core.spec.specfile import to_yaml
from queueconf.schedulers.base.editors import BaseComparer, BaseRulesEditor
from tests.schedulers.toy.minimal import CHECKS, Toy, ToyProperties, ToyQueue, ToyTree
from tests.schedulers.toy.records import records_type

RULES = Address(section=Section.SETTINGS, name="rules")
RULES_TYPE = records_type(["source", "tag", "parent", "users"])
FIELDS = [
    RuleField("source", "Name the queue after", "choice", {"user": "The user", "tag": "A tag"}, required=True),
    RuleField("tag", "Tag"),
    RuleField("parent", "Parent rule", "queue", starts_line=True),
    RuleField("users", "Only for the users"),
]


@dataclass(frozen=True)
class ToyRule:
    source: str = "user"
    tag: str = ""
    parent: str = ""
    users: str = ""


def rules_of(tree):
    return [ToyRule(**record) for record in RULES_TYPE.parse(tree.spec.text_at(RULES) or "[]").items]


class ToyRules(BaseRulesEditor):
    def read(self, tree):
        entries = [
            RuleEntry(
                position, str(rule), [RuleSentence(position + 1, [Phrase(f"By {rule.source}.")], ())], rule, False
            )
            for position, rule in enumerate(rules_of(tree))
        ]
        lists = [RuleList("", RULES, entries)] if entries else []
        return Rulebook(lists, "The first match wins.", "It is rejected.", RuleOptions(FIELDS, ToyRule(), number=1))

    def put(self, tree, position, rule, number=None):
        rules = [old for index, old in enumerate(rules_of(tree)) if index != position] + [rule]
        return RuleEdits([SetValue(at=RULES, value=to_yaml([asdict(each) for each in rules]))], len(rules) - 1)


class ToyResources(Resources):
    """Counts cores in thousandths and memory in bytes."""

    types = (
        ResourceType("millicpu", "cpu", "CPUs each", scale=1000),
        ResourceType("memory", "memory", "GiB each", scale=2**30),
    )

    @staticmethod
    def format_amount(name, amount):
        scale, unit = {"millicpu": (1000, "cores"), "memory": (2**30, "GiB")}.get(name, (1, name))
        return f"{amount / scale:g} {unit}"


class SharingQueue(ToyQueue):
    """It is guaranteed a quarter of its most cores, with 2 GiB for each."""

    def share(self, partition):
        cores = self.value("resources.max.cpu").value
        guaranteed = ToyResources({"millicpu": 250 * cores, "memory": 2**29 * cores})
        return Share("", 0, 1, guaranteed, ToyResources({"millicpu": 1000 * cores}))

    def fields(self):
        return [*super().fields(), Field("guaranteed", "Limits", help="", editable=False)]

    def resolve(self, name):
        if name == "guaranteed":
            return Resolved(self.share("").guaranteed, Source.DERIVED, "a quarter of the most")
        return super().resolve(name)

    def highlights(self, partition):
        return [Highlight("At most", str(self.share(partition).maximum))]


class SharingComparer(BaseComparer):
    def direction(self, old, new, name):
        had, has = (queue.share("").guaranteed["millicpu"] for queue in (old, new))
        return Direction.LOSS if has < had else Direction.GAIN


class SharingProperties(ToyProperties):
    def tree_comparer(self, old, new):
        return SharingComparer()


class SharingTree(ToyTree):
    @property
    def partitions(self):
        return {"": ToyResources()} | {label: ToyResources(total) for label, total in self.spec.partitions().items()}

    def make_queue(self, path):
        return SharingQueue(self, path)


class ToyNodes:
    source = "/nodes"
    how_to_count = ""


class ToySimulation:
    """A job lands in the queue that it asks for."""

    def __init__(self, tree):
        self.tree = tree

    def submit(self, submission):
        if self.tree.find(submission.queue):
            result, step = JobResult(JobStatus.ACCEPTED, submission.queue), TraceStep(StepResult.ACCEPTED, "As asked")
        else:
            result, step = JobResult(JobStatus.REJECTED), TraceStep(StepResult.REJECTED, "No such queue")
        return JobOutcome(submission, result, (), (step,))

    def finish(self, number):
        return EventOutcome((), (TraceStep(StepResult.FINISHED, "Done"),))


class ToyConnector:
    """Calls nothing: the cluster is this one reading."""

    daemon = "toy daemon"
    example_address = "http://toy.example.com:9080"
    example_user = ""
    authentication = (Authentication.NONE,)
    page_paths = r"/dashboard$"

    def read(self, endpoint):
        load = QueueLoad(used={"gpu": 2, "millicpu": 3000}, guaranteed={"millicpu": 4000})
        queues = (RunningQueue(path="all.web", loads={"": load}),)
        return ClusterReading(address=endpoint.addresses[0], release="1", queues=queues)

    def drift(self, spec, reading):
        return Drift(by_keys=False, differences=())


class ExtendedToy(Toy):
    value_types = Toy.value_types | {RULES.name: RULES_TYPE}
    editors = replace(Toy.editors, properties=SharingProperties(), nodes=ToyNodes(), rules=ToyRules())
    resources = ToyResources
    connector = ToyConnector()
    example_jobs = ()

    def resolve(self, spec):
        return SharingTree(spec, CHECKS)

    def simulate(self, spec):
        return ToySimulation(self.resolve(spec))
