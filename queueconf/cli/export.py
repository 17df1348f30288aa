"""Defines `queueconf export`, which writes a configuration as native files, as queues.yaml or as a bundle."""

from dataclasses import replace
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.disk import overwrite_option, write_files
from queueconf.cli.loading import EXISTING_PATH, LoadedFile, pass_loaded_file
from queueconf.core import bundle
from queueconf.core.changes.impact.html_report import render_html_report
from queueconf.core.spec import specfile
from queueconf.core.spec.model import SaltState
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count, format_list
from queueconf.evaluation.comparison import impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.evaluation.plans import plan_between


@click.command()
@pass_loaded_file
@click.option("--to", "form", type=click.Choice(["native", "yaml", "bundle"]), required=True, help="What to write.")
@click.option("-o", "--output", "path", type=click.Path(path_type=Path), required=True, help="A file, or a folder.")
@overwrite_option
@click.option(
    "--previous", type=EXISTING_PATH, metavar="OLD", help="Give a bundle a report and rollout steps from OLD."
)
@click.option("--salt", is_flag=True, help="Give a bundle a Salt state that delivers the files.")
@click.option("--salt-folder", metavar="FOLDER", help="Where that state puts them.")
@click.option("--salt-command", metavar="COMMAND", help="What it runs once they have changed.")
@click.option("--salt-user", metavar="USER", help="Who runs that.")
@click.option("--salt-name", metavar="NAME", help="The state's name, if not queueconf.")
def export(
    loaded: LoadedFile,
    form: str,
    path: Path,
    overwrite: bool,
    previous: Path | None,
    salt: bool,
    **salt_options: str | None,
) -> None:
    """Write FILE as the scheduler's own files, as queues.yaml, or as a bundle."""
    if previous and form != "bundle":
        raise click.UsageError("Only a bundle has a use for --previous.")
    given = {option.removeprefix("salt_"): text for option, text in salt_options.items() if text is not None}
    if salt or given:
        if form == "native":
            raise click.UsageError("Only a bundle holds a Salt state, and queues.yaml its settings.")
        state = SaltState.from_input(dict(loaded.spec.salt or {}) | given)
        loaded = replace(loaded, spec=loaded.spec.model_copy(update={"salt": state}))
    scheduler, spec = loaded.scheduler, loaded.spec
    tree = loaded.tree()
    if form != "yaml" and (error := next(tree.composition.errors(), None)):
        raise InputError(f"{error.message} Nothing was written.")
    if form == "native":
        files = scheduler.write(spec)
    elif form == "yaml":
        files = {specfile.SPEC_FILE: specfile.dump(spec)}
    else:
        old = evaluate_spec(loaded.load_other(previous)) if previous else None
        files = {"bundle.zip": _build_bundle(old, loaded.evaluated)}
    if len(files) > 1 and not path.is_dir():
        raise InputError(f"This exports as {format_list(list(files))}, so give -o a folder that exists.")
    write_files({path / name if path.is_dir() else path: data for name, data in files.items()}, overwrite=overwrite)
    if errors := tree.errors():
        count = format_count(len(errors), "error")
        output.print_line(f"Written, but {scheduler.title} would refuse it: {count}. See queueconf check.", err=True)
    output.print_if_unsure(tree.verdict(), scheduler.title)


def _build_bundle(old: EvaluatedSpec | None, new: EvaluatedSpec) -> bytes:
    if old is None:
        return bundle.build(new.scheduler, new.spec, bundle.ApprovalRecord())
    plan, way_back = plan_between(old, new), plan_between(new, old)
    facts = [("Not approved", bundle.ApprovalRecord().caveat), ("From", old.digest), ("Content", new.digest)]
    report = render_html_report(impact_between(old, new), title="A change", facts=facts, plan=plan, way_back=way_back)
    attachments = bundle.RolloutAttachments(report, plan, way_back, "the previous configuration", old.digest)
    return bundle.build(
        new.scheduler, new.spec, bundle.ApprovalRecord(), attachments, earlier=old.scheduler.write(old.spec)
    )
