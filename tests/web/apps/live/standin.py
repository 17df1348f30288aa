"""A stand-in on loopback for a ResourceManager with a store, for what the real one cannot be made to do on cue.

It judges nothing. tests/oracle/live takes the same ways against the real one.
"""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit
from xml.sax.saxutils import escape

from lxml import etree

from tests.web.samples import KEYS, site_xml, xml

PREFIX = "yarn.scheduler.capacity."
ALONE = {"yarn.resourcemanager.ha.enabled": "false", "yarn.scheduler.configuration.store.class": "zk"}
NODES = (
    "<nodes><node><id>n1:1</id><state>RUNNING</state>"
    "<totalResource><memory>102400</memory><vCores>100</vCores></totalResource></node></nodes>"
)


class Request(NamedTuple):
    method: str
    name: str
    query: str
    headers: dict


class StandIn:
    def __init__(self, keys):
        # Without their prefix.
        self.keys = dict(keys)
        # By leaf. Each uses 1 GiB, and each queue is guaranteed 2 GiB.
        self.applications = {}
        self.site = dict(ALONE)
        self.ha_state, self.started = "ACTIVE", 1000
        self.base = "/ws/v1/cluster/"
        self.requests = []
        # By method and name, a function of the handler that answers instead.
        self.instead = {}

    @property
    def puts(self):
        return sum(each.method == "PUT" for each in self.requests)

    def get(self, name):
        if name == "scheduler":
            return f"<scheduler><schedulerInfo>{self._queue('root', False)}</schedulerInfo></scheduler>"
        if name == "info":
            return (
                f"<clusterInfo><startedOn>{self.started}</startedOn><haState>{self.ha_state}</haState>"
                "<resourceManagerVersion>3.4.2</resourceManagerVersion></clusterInfo>"
            )
        return {"nodes": NODES, "scheduler-conf": xml(keys=self.keys), "conf": site_xml(self.site)}[name]

    def put(self, body):
        for entry in etree.fromstring(body).iter("entry"):
            queue = entry.xpath("ancestor::update-queue/queue-name/text()")
            key = ".".join([*queue, entry.findtext("key").removeprefix(PREFIX)])
            if (value := entry.findtext("value")) is None:
                self.keys.pop(key, None)
            else:
                self.keys[key] = value

    def _queue(self, path, is_stopped):
        names = list(filter(None, self.keys.get(f"{path}.queues", "").split(",")))
        is_stopped = is_stopped or self.keys.get(f"{path}.state") == "STOPPED"
        count = sum(count for leaf, count in self.applications.items() if f"{leaf}.".startswith(f"{path}."))
        state = ("DRAINING" if count else "STOPPED") if is_stopped else "RUNNING"
        children = "".join(f"<queue>{self._queue(f'{path}.{name}', is_stopped)}</queue>" for name in names)
        is_parent = names or self.keys.get(f"{path}.auto-queue-creation-v2.enabled") == "true"
        inside = (
            f"<queues>{children}</queues>" if is_parent else f"<numActiveApplications>{count}</numActiveApplications>"
        )
        return (
            f"<queueName>{escape(path.rpartition('.')[2])}</queueName><state>{state}</state>"
            f"<numApplications>{count}</numApplications>{inside}"
            "<capacities><queueCapacitiesByPartition><effectiveMinResource><memory>2048</memory>"
            "</effectiveMinResource></queueCapacitiesByPartition></capacities><resources><resourceUsagesByPartition>"
            f"<used><memory>{1024 * count}</memory></used></resourceUsagesByPartition></resources>"
        )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        standin, url = self.server.standin, urlsplit(self.path)
        name = "conf" if url.path.endswith("/conf") else url.path.removeprefix(standin.base)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        standin.requests.append(Request(self.command, name, url.query, dict(self.headers)))
        with suppress(ConnectionError):
            if other := standin.instead.get((self.command, name)):
                other(self)
            elif standin.ha_state == "STANDBY" and name != "info":
                self.answer(307, "This is standby RM.")
            elif self.command == "PUT":
                standin.put(self.body)
                self.answer(200, "Configuration change successfully applied.")
            else:
                self.answer(200, standin.get(name))

    do_PUT = do_POST = do_GET

    def answer(self, status, text="", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


def answering(status, text="", **headers):
    return lambda handler: handler.answer(status, text, **headers)


@contextmanager
def standing_in(keys=KEYS, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.standin = standin = StandIn(keys)
        standin.address = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield standin
        finally:
            server.shutdown()
    assert {each.name for each in standin.requests} <= {"info", "scheduler", "scheduler-conf", "nodes", "conf"}
