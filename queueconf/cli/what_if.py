"""`simulate`, for a scheduler that rehearses one question and runs no jobs."""

from collections.abc import Sequence

import click

from queueconf.cli import output
from queueconf.cli.loading import Loaded
from queueconf.core.json_output.simulations import rehearsal_json
from queueconf.core.protocols.what_if import WhatIf


def try_out(loaded: Loaded, what_if: WhatIf, pairs: Sequence[str], *, as_json: bool) -> int:
    """Returns the exit status, which is 0 if the scheduler would take both the configuration and what is asked."""
    before = loaded.tree()
    names = [each.name for each in what_if.fields(before)]
    given = dict(pair.partition("=")[::2] for pair in pairs)
    if not given or given.keys() - set(names):
        options = " ".join(f"--given {name}={name.upper()}" for name in names)
        raise click.UsageError(f"For {loaded.scheduler.title}, the question is: {what_if.question} Say {options}.")
    rehearsal = what_if.try_out(loaded.spec, dict.fromkeys(names, "") | given)
    tree, errors = rehearsal.tree, loaded.located(before.errors())
    if as_json:
        output.print_json(rehearsal_json(before, rehearsal))
    else:
        output.print_table([(step.result, step.in_one_line) for step in rehearsal.trace], indent="")
        for queue in rehearsal.queues:
            output.say()
            output.say(f"What {queue.path} gets")
            output.print_values(queue)
        output.print_assumptions(tree)
    output.print_findings(errors, err=True)
    verdict = before.verdict()
    output.print_if_unsure(verdict, loaded.scheduler.title)
    return verdict.exit_status if rehearsal.is_accepted else 1
