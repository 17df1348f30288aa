"""The `queueconf` command. docs/commands.md is its contract."""

from typing import Any

import click

from queueconf.cli.check import check
from queueconf.cli.explain import explain
from queueconf.cli.export import export
from queueconf.cli.recover_admin import recover_admin
from queueconf.cli.resolve import resolve
from queueconf.cli.serve import serve
from queueconf.cli.simulate import simulate
from queueconf.core.inputs import InputError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, commands=[check, resolve, explain, simulate, export, serve, recover_admin])
@click.version_option(package_name="queueconf")
def main() -> None:
    """Check, explain and simulate a queue configuration before it reaches the cluster.

    FILE is capacity-scheduler.xml, queues.yaml, a bundle, or a folder that holds one.
    The exit status is 0 for yes, 1 for no, and 2 for input that cannot be read.
    """
