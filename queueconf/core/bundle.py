"""The deterministic archive that a spec exports to."""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import dataclass

from queueconf.core import specfile
from queueconf.core.inputs import MAX_FILE_BYTES, InputError, InputFile
from queueconf.core.scheduler import Scheduler
from queueconf.core.spec import Spec

_OWN_NAMES = {specfile.SPEC_FILE, "UNAPPROVED.txt", "manifest.json", "SHA256SUMS"}


@dataclass(frozen=True)
class Approval:
    user: str
    # ISO 8601, in UTC.
    at: str
    # The digest of the spec that was on the approver's screen.
    content: str


@dataclass(frozen=True)
class Record:
    """Where a bundle's content stands in a cluster's history. A file outside any cluster has the empty record."""

    cluster: str = ""
    revision: int | None = None
    base: int | None = None
    change: int | None = None
    approvals: tuple[Approval, ...] = ()


def build(scheduler: Scheduler, spec: Spec, record: Record) -> bytes:
    approved = record.revision is not None and bool(record.approvals)
    members = scheduler.write(spec)
    if taken := sorted(members.keys() & _OWN_NAMES):
        raise InputError(f"A bundle has a {taken[0]} of its own. Give the configuration's file another name.")
    members[specfile.SPEC_FILE] = specfile.dump(spec)
    if not approved:
        members["UNAPPROVED.txt"] = b"This configuration has not been approved and published in queueconf.\n"
    manifest = {
        "kind": specfile.MANIFEST_KIND,
        "format": 1,
        "scheduler": spec.scheduler,
        "version": spec.version,
        "content": spec.digest(),
        "approved": approved,
        "cluster": record.cluster,
        "revision": record.revision,
        "base": record.base,
        "change": record.change,
        "approvals": [{"user": each.user, "at": each.at, "content": each.content} for each in record.approvals],
        "files": _sums(members),
    }
    members["manifest.json"] = json.dumps(manifest, indent=2, ensure_ascii=False).encode() + b"\n"
    members["SHA256SUMS"] = "".join(f"{digest}  {name}\n" for name, digest in _sums(members).items()).encode()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in members.items():
            # The default date is fixed, and stored members do not depend on the zlib at hand.
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            zipped.writestr(entry, data)
    return archive.getvalue()


def is_zip(file: InputFile) -> bool:
    return file.data.startswith(b"PK\x03\x04")


def is_bundle(file: InputFile) -> bool:
    try:
        spec_file_in(file)
    except InputError:
        return False
    return True


def spec_file_in(bundle: InputFile) -> InputFile:
    try:
        with zipfile.ZipFile(io.BytesIO(bundle.data)) as zipped:
            entry = zipped.getinfo(specfile.SPEC_FILE)
            # zipfile bounds what it unpacks for these two methods only.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is compressed with a method other than deflate")
            with zipped.open(entry) as member:
                return InputFile(f"{specfile.SPEC_FILE} in {bundle.name}", member.read(MAX_FILE_BYTES + 1))
    except KeyError:
        cause = f"This zip is not a queueconf bundle: it has no {specfile.SPEC_FILE}. Unpack it and bring its files."
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as error:
        cause = f"This zip cannot be read: {error}."
    raise InputError(cause, file=bundle.name)


def _sums(members: dict[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
