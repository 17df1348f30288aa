"""Builds the example cluster, an invented data warehouse, from the files in example/."""

from importlib.resources import files

from queueconf.core import edits
from queueconf.core.edits.preset_refactoring import extract_preset
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Expectation, Layer, NodeGroup, Scenario, Spec
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.yarn.files.read import read

EXAMPLE_SUBMISSIONS = (
    Submission(user="analyst1", groups=("finance", "staff"), application="month-end"),
    Submission(user="analyst2", groups=("finance", "staff"), application="forecast"),
    Submission(user="etl-bot", groups=("services",), application="nightly-load"),
    Submission(user="contractor1", groups=("external",), queue="root.prod.etl.hourly"),
)
_LAYERS = (
    Layer(name="site", values={"limits": {"cap": "20"}}),
    Layer(name="warehouse", values={"limits": {"cap": "{{ limits.cap / 2 }}"}}),
)
_SCENARIOS = (
    Scenario(
        name="The nightly load keeps its queue",
        submit=EXAMPLE_SUBMISSIONS[2],
        expect=Expectation(placed="root.prod.etl.nightly", guaranteed="10%"),
    ),
    Scenario(
        name="Contractors stay out of production", submit=EXAMPLE_SUBMISSIONS[3], expect=Expectation(rejected=True)
    ),
)


def example_spec(version: str) -> Spec:
    folder = files("queueconf.schedulers.yarn") / "example"
    nodes = (
        NodeGroup(count=40, resources="memory-mb=262144,vcores=64"),
        NodeGroup(count=4, label="gpu", resources="memory-mb=524288,vcores=96"),
    )
    spec = read([InputFile(file.name, file.read_bytes(), with_folder=True) for file in folder.iterdir()], version)
    # These show presets and variables at work, and leave the export as it is.
    composing = [
        *extract_preset(spec, "interactive", ["root.analytics.bi", "root.analytics.adhoc"], ["ordering-policy"]),
        *extract_preset(spec, "capped", ["root.platform", "root.default"], ["maximum-capacity"]),
        edits.SetPresetValue(preset="capped", name="maximum-capacity", value="{{ limits.cap }}"),
    ]
    return edits.apply_edits(spec, composing).model_copy(
        update={"nodes": nodes, "layers": _LAYERS, "scenarios": _SCENARIOS}
    )
