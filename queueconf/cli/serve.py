"""Defines `queueconf serve`, which runs the web app and its background worker."""

import errno
import os

import click

from queueconf.cli.installation import as_usage_errors
from queueconf.cli.worker import command_for_server

LOOPBACK = ("127.0.0.1", "localhost", "::1")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--example", is_flag=True, help="Load the examples, unless they were loaded before.")
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    default=1,
    show_default=True,
    help="How many serve pages. Each can keep one core busy, and has caches of its own.",
)
def serve(port: int, host: str, example: bool, processes: int) -> None:
    """Migrate the database, serve the web app and run its background work.

    The data is kept under QUEUECONF_DATA_DIR, or where DATABASE_URL says.
    """
    from queueconf.web.apps.background.supervisor import Supervisor
    from queueconf.web.common import environment, schema
    from queueconf.web.config import server, startup

    if host not in LOOPBACK and not os.environ.get("QUEUECONF_URL"):
        raise click.UsageError(f"To listen on {host}, set QUEUECONF_URL to the address that people will open.")
    try:
        listener = server.listen(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.UsageError(f"Port {port} on {host} is in use. Choose another with --port.") from None
        raise click.UsageError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    with listener:
        with as_usage_errors():
            startup.start()
            startup.agree_on_key()
        url_host = f"[{host}]" if ":" in host else host
        origin = f"http://{url_host}:{listener.getsockname()[1]}"
        click.echo(f"queueconf is at {environment.public_url() or origin}/")
        click.echo(
            f"Its data is in {schema.database_name() if os.environ.get('DATABASE_URL') else environment.data_dir()}"
        )
        with schema.lock():
            _prepare_first_visit(origin, example=example)
        server.Server(listener, Supervisor(command_for_server(origin)), processes).run()


def _prepare_first_visit(origin: str, *, example: bool) -> None:
    from queueconf.schedulers.registry import SCHEDULERS
    from queueconf.web.apps.clusters.actions import load_example
    from queueconf.web.apps.people.passwords import issue_first_admin_link
    from queueconf.web.pages.admin.accounts.password_links import password_link_url

    if example:
        for scheduler in SCHEDULERS.values():
            load_example(scheduler)
    if token := issue_first_admin_link():
        click.echo(
            f"\nThere is no admin yet. This link creates one, and works once:\n\n  {password_link_url(origin, token)}\n"
        )
    click.echo("Press Ctrl-C to stop.")
