"""Identifies the code that this process runs. The release's number would not, since commits share one."""

import hashlib
from pathlib import Path

import queueconf


def _hash_of_source() -> str:
    package, digest = Path(queueconf.__file__).parent, hashlib.sha256()
    for file in sorted(package.rglob("*.py")):
        digest.update(f"\0{file.relative_to(package)}\0".encode() + file.read_bytes())
    return digest.hexdigest()[:16]


# Read at the start, since an upgrade may replace the files under a running process.
CODE_VERSION = _hash_of_source()
