"""Builds and opens bundles: the zip files that a spec exports to. docs/formats.md describes them.

The same content always gives the same bytes.
"""

from queueconf.core.bundle.approvals import Approval, ApprovalRecord, Bypass, IntermediateRevisions
from queueconf.core.bundle.archive import extract_spec_file, is_bundle, is_unedited, is_zip, pack, top_level_files
from queueconf.core.bundle.builder import RolloutAttachments, build
from queueconf.core.bundle.rollout_files import rollout_members

__all__ = [
    "Approval",
    "ApprovalRecord",
    "Bypass",
    "IntermediateRevisions",
    "RolloutAttachments",
    "build",
    "extract_spec_file",
    "is_bundle",
    "is_unedited",
    "is_zip",
    "pack",
    "rollout_members",
    "top_level_files",
]
