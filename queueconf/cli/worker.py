"""Defines `queueconf worker`, which runs background tasks. `serve` starts this module as a child process."""

import signal
import sys
from contextlib import suppress
from importlib import import_module

import click

from queueconf.cli.installation import as_usage_errors, start_django


@click.command()
@click.option("--for-server", "origin", hidden=True)
def worker(origin: str | None) -> None:
    """Run the background work, beside a WSGI server other than `serve`.

    It checks large trees, rebases changes, and sends email and the webhook. Give it the server's environment.
    """
    from django.conf import settings

    from queueconf.web.config import startup

    with as_usage_errors():
        if origin:
            startup.load()
        else:
            start_django()
            startup.agree_on_key()

    from queueconf.evaluation.process import tune_garbage_collector
    from queueconf.web.apps.background.supervisor import call_when_parent_exits
    from queueconf.web.apps.background.task_queue import prune_tasks
    from queueconf.web.apps.background.worker import Worker
    from queueconf.web.apps.lifecycle import purging
    from queueconf.web.apps.notices.actions import prune_notices
    from queueconf.web.apps.results.store import prune_all
    from queueconf.web.apps.results.worker import ResultMaker

    # The pages import every kind of work that they may ask for.
    import_module(settings.ROOT_URLCONF)
    tune_garbage_collector()
    running = Worker([prune_tasks, prune_notices, prune_all, purging.compact_after_deletions], [ResultMaker()])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if origin:
            settings.LOCAL_URL = origin
            call_when_parent_exits(running.stop)
        else:
            click.echo("The worker is running. Press Ctrl-C to stop.")
        running.run()


def command_for_server(origin: str) -> list[str]:
    # -P keeps whatever is in the working folder off the import path.
    return [sys.executable, "-P", "-m", __name__, "--for-server", origin]


if __name__ == "__main__":
    worker()
