"""Gathers the commands into `queueconf`. The manual's page on the commands is its contract."""

import io
import sys
from typing import Any

import click

from queueconf.cli import output
from queueconf.cli.backup import backup, restore
from queueconf.cli.check import check
from queueconf.cli.diff import diff
from queueconf.cli.drift import drift
from queueconf.cli.explain import explain
from queueconf.cli.export import export
from queueconf.cli.pillar import pillar
from queueconf.cli.recover_admin import recover_admin
from queueconf.cli.resolve import resolve
from queueconf.cli.serve import serve
from queueconf.cli.simulate import simulate
from queueconf.cli.upgrade import upgrade
from queueconf.cli.verify import verify
from queueconf.cli.worker import worker
from queueconf.core.text.inputs import InputError


class _Commands(click.Group):
    """Prints an InputError from any command as one line, and exits with status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        # A terminal that is not UTF-8 gets a ? for an arrow or a quotation mark.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except InputError as error:
            output.print_line(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(
    cls=_Commands,
    commands=[
        *(check, resolve, explain, simulate, diff, upgrade, export, verify, pillar),
        *(serve, worker, recover_admin, backup, restore, drift),
    ],
)
@click.version_option(package_name="queueconf")
def main() -> None:
    """Check, explain and simulate a queue configuration before it reaches the cluster.

    FILE is capacity-scheduler.xml, or JSON, YAML or key=value text that holds its keys; Grid Engine's qconf output;
    Mesos's JSON; queues.yaml; a bundle; or a folder of such files.
    The exit status is 0 for yes, 1 for no, and 2 for input that cannot be read.
    """
