"""The example cluster: an invented data warehouse."""

from importlib.resources import files

from queueconf.core.events import Submission
from queueconf.core.inputs import InputFile
from queueconf.core.spec import NodeGroup, Spec
from queueconf.schedulers.importing import import_spec

EXAMPLE_SUBMISSIONS = (
    Submission(user="analyst1", groups=("finance", "staff"), application="month-end"),
    Submission(user="analyst2", groups=("finance", "staff"), application="forecast"),
    Submission(user="etl-bot", groups=("services",), application="nightly-load"),
    Submission(user="contractor1", groups=("external",), queue="root.prod.etl.hourly"),
)


def example_spec() -> Spec:
    folder = files("queueconf.schedulers.yarn") / "example"
    nodes = (
        NodeGroup(count=40, resources="memory-mb=262144,vcores=64"),
        NodeGroup(count=4, label="gpu", resources="memory-mb=524288,vcores=96"),
    )
    return import_spec([InputFile(file.name, file.read_bytes()) for file in folder.iterdir()], nodes=nodes)
