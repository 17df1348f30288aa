"""The way from the configuration that a scheduler runs to another."""

import re
from dataclasses import dataclass
from enum import StrEnum

from queueconf.core.results.verdicts import Verdict, VerdictAnswer
from queueconf.core.spec.model import Spec

NO_STEPS = "There is nothing to roll out: nothing that the scheduler acts on differs."
_SURE = Verdict(VerdictAnswer.ACCEPTS)


class StepKind(StrEnum):
    STOP = "stop"
    DRAIN = "drain"
    APPLY = "apply"
    START = "start"
    RESTART = "restart"


@dataclass(frozen=True)
class RolloutStep:
    kind: StepKind
    # What to do and why. Each further line is one thing to do, in order, and may end in a command.
    text: str
    # The queues that it stops, waits for or starts.
    queues: tuple[str, ...] = ()
    # The whole configuration to put in place. None for a step that only waits.
    spec: Spec | None = None
    # The parts of the text that are to be typed.
    commands: tuple[str, ...] = ()
    # Where the payloads go, as in "PUT /path".
    endpoint: str = ""
    # The same step as request bodies for the scheduler's API, by file name, in the order to send them.
    payloads: tuple[tuple[str, bytes], ...] = ()
    # Files to run, for what putting a configuration in place does not do.
    scripts: tuple[tuple[str, bytes], ...] = ()
    # The first line of its text, where the others say how.
    aim: str = ""
    # Where the standbys have to be restarted before the next step, the last line of the text in its two parts.
    standbys: str = ""
    standbys_command: str = ""
    # The cluster is known to take no payloads.
    is_files_only: bool = False
    # Its text asks for an edit to the daemon's own configuration, which is not among its files.
    edits_site: bool = False


@dataclass(frozen=True)
class RolloutPlan:
    """It has no steps where the scheduler's files stay as they are, or where there is no way."""

    steps: tuple[RolloutStep, ...] = ()
    # Why only a restart will do.
    restart: str = ""
    # Why there is no way at all, as when the scheduler would not start with the target.
    impossible: str = ""
    # What it assumes, and what the payloads cannot carry.
    notes: tuple[str, ...] = ()
    # The scheduler's daemons, active and standby, as far as their names are known.
    hosts: tuple[str, ...] = ()
    # How sure it is that the steps will do.
    verdict: Verdict = _SURE

    @property
    def intermediate_specs(self) -> dict[int, Spec]:
        """By a step's number, what it puts in place short of the end. To abandon the plan is to plan from there."""
        specs = {number: step.spec for number, step in enumerate(self.steps, 1) if step.spec}
        return {number: spec for number, spec in specs.items() if spec != specs[max(specs)]}


def split_commands(step: RolloutStep, line: str) -> list[tuple[str, bool]]:
    """A line of its text, cut into prose and commands. Each comes with whether it is a command."""
    pattern = "|".join(map(re.escape, sorted(step.commands, key=len, reverse=True)))
    cut = re.split(f"({pattern})", line) if pattern else [line]
    return [(piece, number % 2 == 1) for number, piece in enumerate(cut) if piece]
