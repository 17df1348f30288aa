from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.loading import Loaded, takes_file
from queueconf.core import bundle, specfile
from queueconf.core.inputs import InputError
from queueconf.core.words import counted


@click.command()
@takes_file
@click.option("--to", "form", type=click.Choice(["native", "yaml", "bundle"]), required=True, help="What to write.")
@click.option("-o", "--output", "path", type=click.Path(path_type=Path), required=True, help="A file, or a folder.")
def export(loaded: Loaded, form: str, path: Path) -> None:
    """Write FILE as the scheduler's own files, as queues.yaml, or as a bundle."""
    scheduler, spec = loaded.scheduler, loaded.spec
    tree = loaded.tree()
    if form != "yaml" and (error := next(tree.composition.errors(), None)):
        raise InputError(f"{error.message} Nothing was written.")
    if form == "native":
        files = scheduler.write(spec)
    elif form == "yaml":
        files = {specfile.SPEC_FILE: specfile.dump(spec)}
    else:
        files = {"bundle.zip": bundle.build(scheduler, spec, bundle.Record())}
    if len(files) > 1 and not path.is_dir():
        raise InputError(f"This exports as {', '.join(files)}, so give -o a folder that exists.")
    targets = {path / name if path.is_dir() else path: data for name, data in files.items()}
    if any(target.exists() and target.samefile(loaded.file) for target in targets):
        raise InputError("That is the file being read. Give -o another path.", file=str(path))
    try:
        for target, data in targets.items():
            target.write_bytes(data)
    except OSError as error:
        raise InputError(f"{error.strerror}.", file=str(path)) from None
    if errors := tree.errors():
        count = counted(len(errors), "error")
        output.say(f"Written, but {scheduler.title} would refuse it: {count}. See queueconf check.", err=True)
