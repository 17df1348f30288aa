"""Defines `queueconf recover-admin`, which lets a site admin back in from the server's shell."""

import click

from queueconf.cli.installation import as_usage_errors, start_django


@click.command("recover-admin")
@click.argument("username", required=False)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, help="The port for the link.")
def recover_admin(username: str | None, port: int) -> None:
    """Print a one-time link that sets a site admin's password.

    USERNAME is made an active site admin, and is created if need be. It may be left out where there is only one admin.
    Their password, sessions and API tokens stop working. An account that uses single sign-on is taken off it.
    Run this with the same QUEUECONF_DATA_DIR and DATABASE_URL as the server.
    """
    start_django()

    from queueconf.web.apps.people import passwords
    from queueconf.web.pages.admin.accounts.password_links import password_link_url

    with as_usage_errors():
        user, token = passwords.recover_admin(username)
    link = password_link_url(f"http://127.0.0.1:{port}", token)
    click.echo(f"{user} is a site admin. Any password, session or API token that they had no longer works.")
    click.echo(f"This link sets their password, and works once:\n\n  {link}")
