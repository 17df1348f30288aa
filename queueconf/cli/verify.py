"""Defines `queueconf verify`, which checks a bundle's files against its manifest."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.loading import EXISTING_PATH, json_option
from queueconf.core.bundle import verification
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count


@click.command()
@click.argument("bundle", type=EXISTING_PATH)
@json_option
def verify(bundle: Path, as_json: bool) -> None:
    """Say whether the files of BUNDLE, a zip or its unpacked folder, match its manifest.

    That alone does not prove approval, since anyone can write a manifest.
    """
    manifest, faults = _verify_path(bundle)
    if as_json:
        claims = manifest.model_dump(mode="json", exclude={"kind", "format", "files"})
        output.print_json({"intact": not faults, "faults": [fault._asdict() for fault in faults], "manifest": claims})
    elif faults:
        for fault in faults:
            output.print_line(f"{fault.file} {fault.message}.")
        output.print_line("This bundle is not intact. Do not deploy it.")
    else:
        output.print_line(f"Intact: {format_count(len(manifest.files), 'file')} match the manifest, which says:")
        for line in _describe_manifest(manifest):
            output.print_line(f"  {line}")
        output.print_line("Anyone can write a manifest. For proof of approval, compare with the bundle on the server.")
    sys.exit(1 if faults else 0)


def _verify_path(path: Path) -> verification.Verification:
    try:
        if not path.is_dir():
            with path.open("rb") as stream:
                return verification.verify_zip(stream, str(path))
        files = islice((file for file in path.rglob("*") if file.is_file()), verification.MAX_MEMBERS + 1)
        sizes = sorted((file.relative_to(path).as_posix(), file.stat().st_size) for file in files)
        return verification.verify(sizes, lambda name: (path / name).open("rb"), str(path))
    except OSError as error:
        raise InputError(f"{error.strerror}.", file=str(error.filename)) from None


def _describe_manifest(manifest: verification.Manifest) -> Iterator[str]:
    place = {"cluster": manifest.cluster, "revision": manifest.revision, "change": manifest.change}
    yield ", ".join(f"{name} {value}" for name, value in place.items() if value) or "exported from a file"
    yield f"content {manifest.content}"
    yield from (f"approved by {approval.in_words}" for approval in manifest.approvals)
    yield from manifest.record.caveat.splitlines()
    yield from manifest.carried.in_words.splitlines()
