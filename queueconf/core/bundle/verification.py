"""Checks that a bundle's files still match its manifest and checksums.

Anyone can write a manifest, so this detects damage and careless edits, but proves no approval.
"""

import hashlib
import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Literal, NamedTuple, cast

from pydantic import BaseModel, ValidationError

from queueconf.core.bundle.approvals import Approval, ApprovalRecord, Bypass, IntermediateRevisions
from queueconf.core.bundle.archive import MANIFEST, SUMS, open_zip, open_zip_member
from queueconf.core.spec import specfile
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError, InputFile

MAX_MEMBERS = 10_000
MAX_UNPACKED_BYTES = 20 * MAX_FILE_BYTES

Opener = Callable[[str], IO[bytes]]


class _ManifestPlan(BaseModel):
    impossible: str | None = None
    steps: tuple[object, ...] = ()


class _ManifestRollout(BaseModel):
    forward: _ManifestPlan = _ManifestPlan()
    from_revision: int | None = None
    bypassed: tuple[int, ...] = ()


class Manifest(BaseModel):
    """A bundle's manifest.json as it is read back. Fields that a later version adds are ignored."""

    kind: Literal["queueconf-bundle"]
    format: Literal[1]
    content: str
    approved: bool
    bypass: Bypass | None = None
    cluster: str
    revision: int | None
    base: int | None
    change: int | None
    approvals: tuple[Approval, ...]
    rollout: _ManifestRollout | None = None
    files: dict[str, str]

    @property
    def carried(self) -> IntermediateRevisions:
        if self.rollout is None or self.rollout.from_revision is None or self.base is None:
            return IntermediateRevisions()
        revisions, plan = range(self.rollout.from_revision + 1, self.base + 1), self.rollout.forward
        return IntermediateRevisions(revisions, self.rollout.bypassed, has_steps=bool(plan.steps or plan.impossible))

    @property
    def record(self) -> ApprovalRecord:
        return ApprovalRecord(self.cluster, self.revision, self.base, self.change, self.approvals, bypass=self.bypass)


class BundleFault(NamedTuple):
    """What is wrong with one file. The message completes a sentence that starts with the file's name."""

    file: str
    message: str


class Verification(NamedTuple):
    """The bundle is intact if there are no faults."""

    manifest: Manifest
    faults: Sequence[BundleFault]


def verify_zip(stream: IO[bytes], name: str) -> Verification:
    with open_zip(stream, name) as zipped:
        sizes = [(entry.filename, entry.file_size) for entry in zipped.infolist() if not entry.filename.endswith("/")]
        return verify(sizes, lambda member: open_zip_member(zipped, member), name)


def verify(sizes: Sequence[tuple[str, int]], open_member: Opener, name: str) -> Verification:
    """Verifies a bundle, zipped or unpacked. `sizes` has each member's name and size.

    Only those members are opened, whatever the manifest names.
    """
    if len(sizes) > MAX_MEMBERS or sum(size for _, size in sizes) > MAX_UNPACKED_BYTES:
        raise InputError(f"The limit is {MAX_MEMBERS:,} files and {MAX_UNPACKED_BYTES >> 20:,} MB unpacked.", file=name)
    counts = Counter(member for member, _ in sizes)
    if MANIFEST not in counts:
        raise InputError(f"This is not a queueconf bundle: it has no {MANIFEST}.", file=name)
    manifest = _read_manifest(open_member, name)
    sums = {member: _checksum(open_member, member) for member in counts if member != SUMS}
    faults = [BundleFault(member, "is there more than once") for member, count in counts.items() if count > 1]
    faults += _check_files(manifest, sums)
    listed = manifest.files | {MANIFEST: sums[MANIFEST]}
    sum_lines = {f"{digest}  {member}".encode(errors="replace") for member, digest in listed.items()}
    if SUMS not in counts:
        faults.append(BundleFault(SUMS, "is missing"))
    elif set(_read(open_member, SUMS).data.splitlines()) != sum_lines:
        faults.append(BundleFault(MANIFEST, f"disagrees with {SUMS}: one of them was altered"))
    if not faults:
        faults += _check_claims(manifest, open_member)
    return Verification(manifest, faults)


def _read_manifest(open_member: Opener, name: str) -> Manifest:
    try:
        return Manifest.model_validate_json(_read(open_member, MANIFEST).data)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"]), first["msg"]])
        raise InputError(f"Its {MANIFEST} is not one that this queueconf reads ({cause}).", file=name) from None


def _check_files(manifest: Manifest, sums: dict[str, str]) -> Iterator[BundleFault]:
    for name in dict.fromkeys([*manifest.files, specfile.SPEC_FILE, *sums]):
        if name not in sums:
            yield BundleFault(name, "is missing")
        elif name not in manifest.files and name != MANIFEST:
            yield BundleFault(name, "is not in the manifest")
        elif manifest.files.get(name, sums[name]) != sums[name]:
            yield BundleFault(name, "was altered")


def _check_claims(manifest: Manifest, open_member: Opener) -> Iterator[BundleFault]:
    """Checks that queues.yaml and the approvals are of the content that the manifest names."""
    document = yamltext.load(_read(open_member, specfile.SPEC_FILE))
    if (
        not specfile.is_spec(document)
        or specfile.from_document(document, specfile.SPEC_FILE).digest() != manifest.content
    ):
        yield BundleFault(specfile.SPEC_FILE, "is not the content that the manifest names")
    for approval in manifest.approvals:
        if (approval.rebased_to or approval.content) != manifest.content:
            yield BundleFault(MANIFEST, f"lists an approval by {approval.user} of other content")
    if manifest.approved != manifest.record.is_approved:
        yield BundleFault(MANIFEST, "contradicts itself on whether this was approved")


def _read(open_member: Opener, name: str) -> InputFile:
    with open_member(name) as stream:
        return InputFile(name, stream.read(MAX_FILE_BYTES + 1))


def _checksum(open_member: Opener, name: str) -> str:
    try:
        with open_member(name) as stream:
            return hashlib.file_digest(cast(io.BufferedIOBase, stream), "sha256").hexdigest()
    except zipfile.BadZipFile:
        return ""  # It fails the zip's own checksum, so it matches no sum.
