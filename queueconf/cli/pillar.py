import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.disk import note_input, overwrite_option, read_file, write_files
from queueconf.cli.loading import EXISTING, import_with_notes, json_option, read_files
from queueconf.core.secrets.redaction import redact
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Layer, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import did_you_mean, format_count
from queueconf.core.variables.layers import Variables, walk_leaves
from queueconf.integrations.salt.importing import ASSUMED, Pillar, read_pillar
from queueconf.integrations.salt.reading import Choices
from queueconf.integrations.salt.tree import Reader, Tree, tree_of
from queueconf.schedulers.importing import read_stored_spec
from queueconf.schedulers.registry import scheduler_for


@click.command()
@click.argument("tree", type=EXISTING)
@click.option("--minion", default="", metavar="ID", help="The minion whose pillar to take.")
@click.option("--keep", multiple=True, metavar="KEY", help="A top-level key to keep. Repeat it for each.")
@click.option("--keep-all", is_flag=True, help="Keep every top-level key.")
@click.option("--matches", multiple=True, metavar="TARGET", help="A target that needs grains, and takes the minion in.")
@click.option("--skip", multiple=True, metavar="PATTERN", help="A file to leave out, by its path or Salt's name.")
@click.option("--top", default="", metavar="PATH", help="The top file in TREE, if not top.sls.")
@click.option("--stack", default="", metavar="PATH", help="The stack's list of files in TREE, if not stack.cfg.")
@click.option("--into", type=EXISTING, metavar="FILE", help="The configuration that gets the layers.")
@click.option("-o", "--output", "path", type=click.Path(path_type=Path), help="Where to write its queues.yaml.")
@overwrite_option
@json_option
def pillar(
    tree: Path,
    minion: str,
    keep: tuple[str, ...],
    keep_all: bool,
    matches: tuple[str, ...],
    skip: tuple[str, ...],
    top: str,
    stack: str,
    into: Path | None,
    path: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Read a Salt pillar tree as layers, and warn where Salt's result differs.

    TREE is a folder, a zip, a tar or one file. Without --keep or --keep-all, this only lists the top-level keys.
    """
    if bool(into) != bool(path):
        raise click.UsageError("--into and -o go together.")
    if into and not (keep or keep_all):
        raise click.UsageError("Pillars hold secrets and revisions are permanent. Say which top-level keys to --keep.")
    files = Tree(_entries(tree)) if tree.is_dir() else tree_of([read_file(tree)])
    found = read_pillar(files, Choices(minion, None if keep_all else keep, skip, matches, top, stack))
    for given, known, what in (
        (keep, list(found.keys), "top-level key"),
        (matches, found.undecided, "undecided target"),
    ):
        if stray := [each for each in given if each not in known]:
            raise InputError(f"The minion has no {what} {stray[0]}.{did_you_mean(stray[0], known)}")
    layers = found.layers
    if into and path:
        result = _write(found, into, path / specfile.SPEC_FILE if path.is_dir() else path, overwrite)
        found, layers = found.checked_in(result), result.layers
    if as_json:
        _print_json(found, layers)
    else:
        _print(found)


def _entries(folder: Path) -> Iterator[tuple[str, Reader]]:
    """A link is followed only to a file inside the folder."""
    root = folder.resolve()
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in (".git", ".hg", ".svn")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in names + links):
            note_input(path)
            is_inside = path.is_file() and path.resolve().is_relative_to(root)
            yield path.relative_to(root).as_posix(), partial(_start_of, path) if is_inside else None


def _start_of(path: Path, size: int) -> bytes:
    return read_file(path).data[:size]


def _write(found: Pillar, into: Path, path: Path, overwrite: bool) -> Spec:
    if path.exists() and path.suffix not in (".yaml", ".yml") and not overwrite:
        raise InputError(f"This writes a {specfile.SPEC_FILE}, and would overwrite something else.", file=str(path))
    files = read_files(into)
    before = import_with_notes(files)
    spec = found.laid_into(before)
    scheduler_for(spec).validate_spec(spec)
    # To name one queues.yaml on both sides is to ask for it to be updated.
    source = into / specfile.SPEC_FILE if into.is_dir() else into
    is_update = source.exists() and source.resolve() == path.resolve() and read_stored_spec(files) is not None
    write_files({path: specfile.dump(spec)}, overwrite=overwrite or is_update)
    for name in found.gone_from(before):
        output.say(f"Note: The layer {name} is no longer in this tree, and was removed.", err=True)
    return spec


def _print(found: Pillar) -> None:
    kept = {key for layer in found.layers for key in layer.values}
    output.say("Top-level keys")
    output.print_table(
        [(key, "kept" if key in kept else "left out", ", ".join(x)) for key, x in found.keys.items()] or [("none",)]
    )
    if found.layers:
        output.say("Layers, of which a later one wins")
        output.print_table(
            [
                (x.name, format_count(len(list(walk_leaves(x.values))), "variable"), found.files[x.name])
                for x in found.layers
            ]
        )
    for label, remarks in (("secret", found.secrets), ("warning", found.warnings), ("note", found.notes)):
        for each in remarks:
            output.say(f"{output.place(each.file, each.line)}{label}: {each.text}")
    output.say(f"Assumed: {ASSUMED}")
    advice = "" if kept else " Pillars hold secrets and revisions are permanent, so choose keys with --keep."
    output.say(f"{format_count(len(found.layers), 'layer')}, {format_count(len(found.warnings), 'warning')}.{advice}")


def _print_json(found: Pillar, layers: Sequence[Layer]) -> None:
    secrets, warnings, notes = (
        [{"kind": x.kind, "message": x.text, "file": x.file or None, "line": x.line, "path": x.path} for x in remarks]
        for remarks in (found.secrets, found.warnings, found.notes)
    )
    output.print_json(
        {
            "keys": found.keys,
            "layers": [{"name": x.name, "file": found.files[x.name], "values": x.values} for x in found.layers],
            "merged": redact(Variables(layers).as_mapping()),
            "undecided": found.undecided,
            "secrets": secrets,
            "warnings": warnings,
            "notes": notes,
        }
    )
