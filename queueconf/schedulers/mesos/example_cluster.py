"""Builds the example cluster, which has the six agents of an invented company."""

from importlib.resources import files

from queueconf.core import edits
from queueconf.core.edits.preset_refactoring import extract_preset
from queueconf.core.spec.model import Layer, Spec
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.mesos.files.read import read

_LAYERS = (
    Layer(name="site", values={"team": {"cpus": "16", "mem_per_cpu": "4096"}}),
    Layer(name="derived", values={"team": {"mem": "{{ team.cpus * team.mem_per_cpu }}"}}),
)


def example() -> Spec:
    folder = files("queueconf.schedulers.mesos") / "example"
    spec = read([InputFile(file.name, file.read_bytes()) for file in folder.iterdir()])
    # These show presets and variables at work, and leave the export as it is.
    composing = [
        *extract_preset(spec, "small-team", ["research", "sandbox"], ["limits.cpus", "limits.mem"]),
        edits.SetPresetValue(preset="small-team", name="limits.cpus", value="{{ team.cpus }}"),
        edits.SetPresetValue(preset="small-team", name="limits.mem", value="{{ team.mem }}"),
    ]
    return edits.apply_edits(spec, composing).model_copy(update={"layers": _LAYERS})
