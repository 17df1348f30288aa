"""Asks each real ResourceManager for its reply at /ws/v1/cluster/nodes. `make recordings` runs this."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from tests.oracle.yarn.resourcemanager import RELEASES, build
from tests.schedulers.yarn.files.samples import xml

RECORDINGS = Path(__file__).with_name("recordings")
SMALL = {"memory-mb": 8192, "vcores": 8}
NODES = [
    {"resources": SMALL},
    {"resources": {"memory-mb": 64000, "vcores": 16}},
    {"resources": SMALL},
    {"label": "gpu", "resources": {"memory-mb": 16384, "vcores": 4, "yarn.io/gpu": 2}},
    {"resources": SMALL, "event": "UNHEALTHY"},
    {"label": "gpu", "resources": SMALL, "event": "EXPIRE"},
]
SCHEDULER = {
    "yarn.scheduler.capacity.resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
    "yarn.scheduler.capacity.root.queues": "default",
    "yarn.scheduler.capacity.root.default.capacity": "100",
}


def record(version, into):
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home, "conf")
        folder.mkdir()
        (folder / "capacity-scheduler.xml").write_text(xml(SCHEDULER))
        (folder / "yarn-site.xml").write_text(xml({"yarn.resource-types": "yarn.io/gpu"}))
        class_path = ["-cp", os.pathsep.join([str(folder), home, build(version)])]
        source = Path(__file__).with_name("NodesReply.java")
        subprocess.run(["javac", "-nowarn", "-proc:none", "-d", home, *class_path, source], check=True)
        java = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-XX:TieredStopAtLevel=1", *class_path]
        subprocess.run([*java, "NodesReply", folder, json.dumps(NODES), into / version], check=True, cwd=home)


if __name__ == "__main__":
    for version in RELEASES:
        record(version, RECORDINGS)
