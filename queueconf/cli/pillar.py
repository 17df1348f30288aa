"""Defines `queueconf pillar`, which imports a Salt pillar tree as layers."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.disk import overwrite_option, protect_input, read_file, write_files
from queueconf.cli.loading import EXISTING_PATH, import_with_notes, json_option, read_files
from queueconf.core.secrets.redaction import redact
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Layer, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import did_you_mean, format_count
from queueconf.core.variables.layers import Variables, walk_leaves
from queueconf.integrations.salt.import_context import PillarMessage, PillarOptions
from queueconf.integrations.salt.importing import ASSUMED, Pillar, read_pillar
from queueconf.integrations.salt.tree import FileReader, PillarTree, open_tree
from queueconf.schedulers.importing import read_stored_spec
from queueconf.schedulers.registry import scheduler_for


@click.command()
@click.argument("tree", type=EXISTING_PATH)
@click.option("--minion", default="", metavar="ID", help="The minion whose pillar to take.")
@click.option("--keep", multiple=True, metavar="KEY", help="A top-level key to keep. Repeat it for each.")
@click.option("--keep-all", is_flag=True, help="Keep every top-level key.")
@click.option("--matches", multiple=True, metavar="TARGET", help="A target that needs grains, and takes the minion in.")
@click.option("--skip", multiple=True, metavar="PATTERN", help="A file to leave out, by its path or Salt's name.")
@click.option("--top", default="", metavar="PATH", help="The top file in TREE, if not top.sls.")
@click.option("--stack", default="", metavar="PATH", help="The stack's list of files in TREE, if not stack.cfg.")
@click.option("--into", type=EXISTING_PATH, metavar="FILE", help="The configuration that gets the layers.")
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
    files = PillarTree(_folder_entries(tree)) if tree.is_dir() else open_tree([read_file(tree)])
    imported = read_pillar(files, PillarOptions(minion, None if keep_all else keep, skip, matches, top, stack))
    for given, known, what in (
        (keep, list(imported.keys), "top-level key"),
        (matches, imported.undecided, "undecided target"),
    ):
        if unknown := [name for name in given if name not in known]:
            raise InputError(f"The minion has no {what} {unknown[0]}.{did_you_mean(unknown[0], known)}")
    layers = imported.layers
    if into and path:
        result = _write_spec(imported, into, path / specfile.SPEC_FILE if path.is_dir() else path, overwrite)
        imported, layers = imported.with_override_warnings(result), result.layers
    if as_json:
        _print_json(imported, layers)
    else:
        _print_text(imported)


def _folder_entries(folder: Path) -> Iterator[tuple[str, FileReader]]:
    """Yields each file below the folder, with its reader. A link is followed only to a file inside the folder."""
    root = folder.resolve()
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in (".git", ".hg", ".svn")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in names + links):
            protect_input(path)
            is_inside = path.is_file() and path.resolve().is_relative_to(root)
            yield path.relative_to(root).as_posix(), partial(_read_start, path) if is_inside else None


def _read_start(path: Path, size: int) -> bytes:
    return read_file(path).data[:size]


def _write_spec(imported: Pillar, into: Path, path: Path, overwrite: bool) -> Spec:
    if path.exists() and path.suffix not in (".yaml", ".yml") and not overwrite:
        raise InputError(f"This writes a {specfile.SPEC_FILE}, and would overwrite something else.", file=str(path))
    files = read_files(into)
    before = import_with_notes(files)
    spec = imported.apply_to(before)
    scheduler_for(spec).validate_spec(spec)
    # Giving one queues.yaml as both --into and -o asks for it to be updated in place.
    source = into / specfile.SPEC_FILE if into.is_dir() else into
    is_update = source.exists() and source.resolve() == path.resolve() and read_stored_spec(files) is not None
    write_files({path: specfile.dump(spec)}, overwrite=overwrite or is_update)
    for name in imported.removed_layers(before):
        output.print_line(f"Note: The layer {name} is no longer in this tree, and was removed.", err=True)
    return spec


def _print_text(imported: Pillar) -> None:
    kept = {key for layer in imported.layers for key in layer.values}
    output.print_line("Top-level keys")
    output.print_table(
        [(key, "kept" if key in kept else "left out", ", ".join(files)) for key, files in imported.keys.items()]
        or [("none",)]
    )
    if imported.layers:
        output.print_line("Layers, of which a later one wins")
        sizes = {
            layer.name: format_count(len(list(walk_leaves(layer.values))), "variable") for layer in imported.layers
        }
        output.print_table([(name, size, imported.files[name]) for name, size in sizes.items()])
    for label, messages in (("secret", imported.secrets), ("warning", imported.warnings), ("note", imported.notes)):
        for message in messages:
            output.print_line(f"{output.format_location(message.file, message.line)}{label}: {message.text}")
    output.print_line(f"Assumed: {ASSUMED}")
    advice = "" if kept else " Pillars hold secrets and revisions are permanent, so choose keys with --keep."
    output.print_line(
        f"{format_count(len(imported.layers), 'layer')}, {format_count(len(imported.warnings), 'warning')}.{advice}"
    )


def _print_json(imported: Pillar, layers: Sequence[Layer]) -> None:
    output.print_json(
        {
            "keys": imported.keys,
            "layers": [
                {"name": layer.name, "file": imported.files[layer.name], "values": layer.values}
                for layer in imported.layers
            ],
            "merged": redact(Variables(layers).as_mapping()),
            "undecided": imported.undecided,
            "secrets": [_message_json(message) for message in imported.secrets],
            "warnings": [_message_json(message) for message in imported.warnings],
            "notes": [_message_json(message) for message in imported.notes],
        }
    )


def _message_json(message: PillarMessage) -> dict[str, object]:
    return {
        "kind": message.kind,
        "message": message.text,
        "file": message.file or None,
        "line": message.line,
        "path": message.path,
    }
