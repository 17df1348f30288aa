"""One question for both the real ResourceManager and queueconf."""

import json
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from queueconf.core.spec.model import NodeGroup, Site
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.yarn.resolve.config import Config

PREFIX = "yarn.scheduler.capacity."
MAIN = "capacity-scheduler.xml"
NODES = {"": {"memory-mb": 102400, "vcores": 100}}


def full_key(key):
    return key.removeprefix("/") if key.startswith(("yarn.", "/")) else PREFIX + key


def xml(conf):
    """`conf` is a whole file, or keys without their prefix. A key that starts with / or yarn. is taken as it is."""
    if not isinstance(conf, dict):
        return conf if isinstance(conf, bytes) else conf.encode()
    properties = "".join(
        f"<property><name>{escape(full_key(key))}</name><value>{escape(str(value))}</value></property>\n"
        for key, value in conf.items()
    )
    return f"<configuration>\n{properties}</configuration>\n".encode()


@dataclass
class Case:
    conf: dict | str | bytes
    site: dict | str = field(default_factory=dict)
    # Each partition's total. An empty one is a label with no nodes.
    nodes: dict = field(default_factory=lambda: NODES)
    # Submissions, {"finish": number}, {"wait": seconds}, and {"conf": ..., "site": ...} for a refresh.
    steps: list = field(default_factory=list)
    # Other files in the configuration folder.
    beside: dict = field(default_factory=dict)
    version: str = "3.4"

    def files(self, refresh=None):
        refresh = refresh or {}
        own = {
            MAIN: refresh.get("conf", self.conf),
            "yarn-site.xml": refresh.get("site", self.site),
            **refresh.get("beside", self.beside),
        }
        return {name: xml(content) for name, content in own.items()}

    def spec(self, refresh=None):
        groups = [
            NodeGroup(count=int(bool(total)), label=label, resources=_written(total or {"memory-mb": 1}))
            for label, total in self.nodes.items()
        ]
        files = [InputFile(name, data, with_folder=True) for name, data in self.files(refresh).items()]
        return import_spec(files, nodes=groups, version=self.version)

    def complete_spec(self, refresh=None):
        """The driver's JVM defines no variable. To say so, each is defined as itself, which Hadoop leaves as it is."""
        spec = self.spec(refresh)
        undefined = {name: f"${{{name}}}" for name in Config(spec).unresolved.values()}
        return spec.model_copy(update={"site": spec.site.overlaid_with(Site(set=undefined))}) if undefined else spec

    def ask(self, resource_manager):
        nodes = [{"label": label, "resources": total} for label, total in self.nodes.items()]
        steps = [{"files": self.files(step)} if "conf" in step else step for step in self.steps]
        return resource_manager.ask(self.files(), nodes, steps)

    def written(self):
        """Without what is the default, as the files under cases/ have it."""
        plain = vars(Case({}))
        return json.loads(json.dumps({k: v for k, v in vars(self).items() if v != plain[k] or k == "conf"}))


def _written(total):
    return ",".join(f"{name}={amount}" for name, amount in total.items())
