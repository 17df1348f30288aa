"""Defines a rollout plan: the steps that take a running scheduler from one configuration to another."""

import re
from dataclasses import dataclass
from enum import StrEnum

from queueconf.core.results.verdicts import Verdict, VerdictAnswer
from queueconf.core.spec.model import Spec

NO_STEPS = "There is nothing to roll out: nothing that the scheduler acts on differs."
_ACCEPTED = Verdict(VerdictAnswer.ACCEPTS)


class StepKind(StrEnum):
    """What a rollout step does. DRAIN only waits for stopped queues to empty."""

    STOP = "stop"
    DRAIN = "drain"
    APPLY = "apply"
    START = "start"
    RESTART = "restart"


@dataclass(frozen=True)
class RolloutStep:
    """One thing that an admin does during a rollout, such as stopping queues or refreshing with new files."""

    kind: StepKind
    # What to do and why. Each further line is one thing to do, in order, and may end in a command.
    text: str
    # The queues that it stops, waits for or starts.
    queues: tuple[str, ...] = ()
    # The whole configuration to put in place. None for a step that only waits.
    spec: Spec | None = None
    # The shell commands that appear in the text, so that they can be shown as code.
    commands: tuple[str, ...] = ()
    # Where the payloads go, as in "PUT /path".
    endpoint: str = ""
    # The same step as request bodies for the scheduler's API, by file name, in the order to send them.
    payloads: tuple[tuple[str, bytes], ...] = ()
    # Scripts to run, by file name, for whatever putting the configuration in place does not do.
    scripts: tuple[tuple[str, bytes], ...] = ()
    # The first line of the text, which says what the step achieves. The other lines say how.
    aim: str = ""
    # Set if the standbys must be restarted before the next step: the last line of the text, and its command.
    standbys: str = ""
    standbys_command: str = ""
    # The cluster is known not to take changes through its API.
    is_files_only: bool = False
    # Its text asks for an edit to the daemon's own configuration, which is not among its files.
    edits_site: bool = False


@dataclass(frozen=True)
class RolloutPlan:
    """The steps of a rollout. It has none if the scheduler's files stay as they are, or if no rollout is possible."""

    steps: tuple[RolloutStep, ...] = ()
    # Why the scheduler must be restarted, if so.
    restart: str = ""
    # Why no rollout is possible, if so, as when the scheduler would not start with the target.
    impossible: str = ""
    # What the plan assumes, and what cannot be changed through the API.
    notes: tuple[str, ...] = ()
    # The scheduler's daemons, active and standby, as far as their names are known.
    hosts: tuple[str, ...] = ()
    # Whether the scheduler would accept every step.
    verdict: Verdict = _ACCEPTED

    @property
    def intermediate_specs(self) -> dict[int, Spec]:
        """The configurations that steps put in place before the final one, by step number.

        To abandon a rollout midway, a new plan starts from one of these.
        """
        specs = {number: step.spec for number, step in enumerate(self.steps, 1) if step.spec}
        return {number: spec for number, spec in specs.items() if spec != specs[max(specs)]}


def split_commands(step: RolloutStep, line: str) -> list[tuple[str, bool]]:
    """Cuts a line of a step's text into prose and commands. Each piece comes with whether it is a command."""
    pattern = "|".join(map(re.escape, sorted(step.commands, key=len, reverse=True)))
    pieces = re.split(f"({pattern})", line) if pattern else [line]
    return [(piece, number % 2 == 1) for number, piece in enumerate(pieces) if piece]
