"""Runs the app under gunicorn."""

import socket
from importlib import import_module
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.db import connections
from gunicorn.app.base import BaseApplication

from queueconf.evaluation.process import collect_garbage_if_due, tune_garbage_collector
from queueconf.web.apps.background.supervisor import Supervisor
from queueconf.web.common.slots import Slots
from queueconf.web.config.handler import Application

# For each process. The requests that are not working wait for a slot or for a result, which costs little.
WORKING_AT_ONCE = 8
MOST_REQUESTS = 256


def listen(host: str, port: int) -> socket.socket:
    """Opens the socket. Doing so here, and not in gunicorn, reports a busy port before anything has been changed."""
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # Gunicorn sets this too late for a connection that is made during the start, whose every reply would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(BaseApplication):  # type: ignore[misc]
    """A gunicorn server on an open socket, which also keeps a background worker running."""

    def __init__(self, listener: socket.socket, background: Supervisor, processes: int) -> None:
        self._processes = processes
        self._background = background
        self._descriptor = listener.detach()
        connections.close_all()  # A connection must not cross the fork.
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._descriptor}",
            # Threads of one process share the cache of resolved trees.
            "workers": self._processes,
            "threads": MOST_REQUESTS,
            "timeout": 120,
            "graceful_timeout": 5,
            "limit_request_line": 8190,
            # By default a SCRIPT_NAME header is obeyed, and one that does not fit the path gives a 500.
            "forwarder_headers": "",
            "loglevel": "warning",
            "preload_app": True,
            # Not started from gunicorn's master, which would take the child for one of its own workers.
            "post_worker_init": lambda _worker: self._background.start(),
            "post_request": lambda _worker, _request, _environ, _response: collect_garbage_if_due(),
            "worker_exit": lambda _master, _worker: self._background.stop(),
        }
        if "control_socket_disable" in self.cfg.settings:
            options["control_socket_disable"] = True  # It would be opened in the home folder.
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        application = Slots(WORKING_AT_ONCE).wrap(Application())
        import_module(settings.ROOT_URLCONF)
        tune_garbage_collector()
        return application
