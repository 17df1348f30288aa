"""Declares the fields of the JSON output. docs/commands.md says what they mean.

The class names and docstrings here are published in the OpenAPI document.
"""

from typing import NotRequired

from typing_extensions import TypedDict


class Assumption(TypedDict):
    """Something that was not supplied, and what was taken for it."""

    subject: str
    text: str


class VariableRead(TypedDict):
    name: str
    layer: str


class Variable(TypedDict):
    name: str
    value: object
    layer: str
    expression: str | None
    reads: list[VariableRead]


class Recipe(TypedDict, total=False):
    preset: str
    expression: str
    variables: list[Variable]


class Value(Recipe):
    """What the scheduler takes a value to be, and where that comes from."""

    value: object
    source: str
    note: NotRequired[str]
    key: NotRequired[str]
    file: NotRequired[str | None]
    line: NotRequired[int | None]
    assumed: NotRequired[list[str]]
    # For an ACL: who gets in, once the ancestors' lists and the cluster's switch count.
    effective: NotRequired[str]


class Candidate(Recipe):
    """One place that the scheduler looks."""

    where: str
    text: str | None
    standing: str
    why: str
    key: str | None
    file: str | None
    line: int | None


class Explanation(Value):
    """A value that was explained earlier in the same answer has no chain and no inputs."""

    queue: str | None
    name: str
    chain: NotRequired[list[Candidate]]
    inputs: NotRequired[list["Explanation"]]


class Resources(TypedDict):
    guaranteed: dict[str, int]
    maximum: dict[str, int]


class QueueValues(TypedDict):
    kind: str
    values: dict[str, Value]


class ResolvedQueue(QueueValues):
    resources: dict[str, Resources]


class TraceStep(TypedDict):
    verdict: str
    text: str
    detail: str


class Fix(TypedDict):
    label: str
    edits: list[dict[str, object]]


class Finding(TypedDict):
    """An error is what the scheduler refuses, or a broken scenario. A warning is what someone would regret."""

    code: str
    severity: str
    queue: str | None
    key: str | None
    message: str
    file: str | None
    line: int | None
    preset: str | None
    layer: str | None
    scenario: str | None
    trace: list[TraceStep] | None
    waived: str | None
    condition: NotRequired[str | None]
    fix: Fix | None


class ScenarioResult(TypedDict):
    name: str
    holds: bool
    doubt: NotRequired[str | None]
    placed: str | None


class Validity(TypedDict):
    """`verdict` is accepts, refuses or cannot-tell, and `valid` is true only for the first."""

    valid: bool
    verdict: NotRequired[str]
    conditions: NotRequired[list[str]]


class Verdict(Validity):
    scenarios: list[ScenarioResult]
    assumptions: list[Assumption]
    caveat: str | None


class Job(TypedDict):
    """A submission, and what became of it.

    `outcome` is accepted, waiting, never-starts, rejected, fatal or cannot-tell.
    """

    user: str
    groups: list[str]
    queue: str
    application: str
    tags: list[str]
    label: str
    container: str
    unknown_user: bool
    recorded_queue: str | None
    placed: str | None
    outcome: str
    waits: bool
    created: list[str]
    trace: list[TraceStep]
    values: dict[str, Value]
    resources: dict[str, Resources]


class Simulation(Validity):
    submissions: list[Job]
    expired: list[str]
    assumptions: list[Assumption]


class Rehearsal(Validity):
    accepted: bool
    created: list[str]
    altered: list[str]
    trace: list[TraceStep]
    queues: dict[str, QueueValues]
    assumptions: list[Assumption]


class Difference(TypedDict):
    """Something that is written differently. Null means that it is not there."""

    subject: str
    before: str | None
    after: str | None


class Effect(TypedDict):
    """A resolved value that differs."""

    queue: str | None
    name: str
    before: object
    after: object
    edited: bool
    direction: str
    future: bool
    causes: list[Difference]
    note: str | None


class FileDifference(TypedDict):
    name: str
    before: str | None
    after: str | None


class RuleDifference(TypedDict):
    added: bool
    number: int
    text: str


class MovedJob(TypedDict):
    scenario: str
    number: int
    user: str
    before: str
    after: str


class MovedJobs(TypedDict):
    total: int
    not_run: str | None
    cannot_tell: int
    moved: list[MovedJob]


class MovedShare(TypedDict):
    before: float
    after: float


class PlanStep(TypedDict):
    kind: str
    text: str
    queues: list[str]


class Plan(TypedDict):
    steps: list[PlanStep]
    restart: str | None
    impossible: str | None
    # Why it cannot be told whether the steps will do, and what they rest on.
    step_doubts: list[str]
    step_conditions: list[str]
    notes: list[str]


class PossibleMove(TypedDict):
    """A subtree that is removed and one that is added, which match."""

    queue: str
    to: str


class Diff(Plan):
    has_effect: bool
    premises: list[Difference]
    effects: list[Effect]
    only_before: list[str]
    only_after: list[str]
    files: list[FileDifference]
    layout_differs_in: list[str]
    possible_moves: list[PossibleMove]
    rules: list[RuleDifference]
    jobs: MovedJobs
    shares: dict[str, dict[str, MovedShare]]
    assumptions: list[Assumption]
    way_back: Plan
