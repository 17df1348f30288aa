"""The deterministic archive that a spec exports to. docs/formats.md describes it."""

from queueconf.core.bundle.archive import is_bundle, is_unedited, is_zip, pack, spec_file_in, top_files
from queueconf.core.bundle.building import Enclosures, build
from queueconf.core.bundle.record import Approval, Bypass, Carried, Record
from queueconf.core.bundle.steps import rollout_members

__all__ = [
    "Approval",
    "Bypass",
    "Carried",
    "Enclosures",
    "Record",
    "build",
    "is_bundle",
    "is_unedited",
    "is_zip",
    "pack",
    "rollout_members",
    "spec_file_in",
    "top_files",
]
