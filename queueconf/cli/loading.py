"""Loads the FILE argument into a spec, with the options that all commands on files share."""

import functools
import gc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from queueconf.cli import output
from queueconf.cli.disk import read_file
from queueconf.core.protocols.capabilities import HasSite, MergesFragments, ReadsUsage, Refreshes, require
from queueconf.core.protocols.refresh import why_no_verdict
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.results.findings import Finding
from queueconf.core.spec.model import Spec, parse_node_group
from queueconf.core.spec.specfile import SPEC_FILE
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import did_you_mean
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.schedulers.importing import import_notices, import_spec, read_stored_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, SCHEDULERS, scheduler_for

MAX_FOLDER_FILES = 200
EXISTING_PATH = click.Path(exists=True, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
previous_option = click.option(
    "--previous", type=EXISTING_PATH, metavar="OLD", help="What the scheduler runs now: judge a refresh, not a start."
)


@dataclass(frozen=True)
class LoadedFile:
    scheduler: Scheduler
    spec: Spec
    file: Path
    # Reads another configuration with the same options.
    load_other: Callable[[Path], Spec]
    # FILE itself, or the files in it if it is a folder.
    input_files: Sequence[InputFile]
    # With --over, FILE holds only some keys, which were merged into another configuration.
    is_fragment: bool

    @functools.cached_property
    def evaluated(self) -> EvaluatedSpec:
        return evaluate_spec(self.spec)

    @property
    def native_files(self) -> Sequence[InputFile]:
        """The scheduler's own files among the input. A queues.yaml or a bundle has none."""
        return () if read_stored_spec(self.input_files) else self.input_files

    @functools.cached_property
    def paths(self) -> dict[str, Path]:
        """The path on disk of each of the spec's files. The main file may have had any name there."""
        by_content = {file.data: file.name for file in self.input_files}
        # A file from which a secret was left out has other bytes.
        own = [] if self.is_fragment else [file.name for file in self.native_files]
        found = {}
        for kept in self.spec.files:
            by_name = next((name for name in own if name == kept.name or len(own) == 1), None)
            if name := by_content.get(kept.text.encode(kept.encoding), by_name):
                found[kept.name] = self.file / name if self.file.is_dir() else self.file
        return found

    def with_disk_paths(self, findings: Iterable[Finding]) -> list[Finding]:
        """Returns the findings with each file's path on disk, where the user's editor can find it."""
        return [replace(finding, file=str(self.paths.get(finding.file, finding.file))) for finding in findings]

    def tree(self, previous: Path | None = None) -> Tree:
        """Resolves FILE: as a start of the scheduler, or with `previous` as a refresh from that configuration."""
        if not previous:
            return self.evaluated.tree
        if isinstance(self.scheduler, ReadsUsage):
            # Such a scheduler has no refresh. The running configuration adds only its usage snapshot to the verdict.
            usage = self.load_other(previous).usage
            return self.scheduler.resolve(self.spec.model_copy(update={"usage": self.spec.usage or usage}))
        require(self.scheduler, Refreshes)
        old, new_tree = self.load_other(previous), self.evaluated.tree
        old_tree = self.scheduler.reusing(new_tree).resolve(old)
        if why := why_no_verdict(self.scheduler, old, old_tree, self.spec):
            cause = f"There is no verdict on a refresh from {previous}: {why}."
            if old.version != self.spec.version:
                cause += f" It is read as {old.version}, FILE as {self.spec.version}; --scheduler-version sets both."
            raise InputError(cause)
        return require(self.scheduler.reusing(old_tree, new_tree), Refreshes).refresh(old, self.spec)


def read_files(path: Path) -> list[InputFile]:
    if not path.is_dir():
        return [read_file(path)]
    paths = sorted(entry for entry in path.iterdir() if entry.is_file() and not entry.name.startswith("."))
    if not 0 < len(paths) <= MAX_FOLDER_FILES:
        raise InputError(f"The folder should hold from 1 to {MAX_FOLDER_FILES} files.", file=str(path))
    needed = {SPEC_FILE, *(scheduler.main_file for scheduler in SCHEDULERS.values())}
    needed |= {scheduler.site_file for scheduler in SCHEDULERS.values() if isinstance(scheduler, HasSite)}
    files = []
    for entry in paths:
        try:
            files.append(read_file(entry))
        except InputError as error:
            # A configuration folder often has a file that only root may read.
            if entry.name in needed:
                raise
            output.print_line(f"Left out {error}", err=True)
    return [replace(file, with_folder=len(files) == len(paths)) for file in files]


def import_with_notes(files: list[InputFile], **options: Any) -> Spec:
    spec = import_spec(files, **options)
    for notice in import_notices(files, spec, options.get("site", ())):
        output.print_line(f"Note: {notice}", err=True)
    return spec


def _site_files(path: Path) -> list[InputFile]:
    if not path.is_dir():
        return [read_file(path)]
    scheduler = require(DEFAULT_SCHEDULER, HasSite)
    if not (files := scheduler.site_files_among(read_files(path))):
        raise InputError(f"The folder holds no {scheduler.site_file}.", file=str(path))
    return files


def _load_base(over: str) -> Spec:
    if over == "stock":
        return require(DEFAULT_SCHEDULER, MergesFragments).stock()
    return import_with_notes(read_files(Path(over)))


def collect_less_often() -> None:
    """Makes garbage collection rare. It took a fifth of the time, and a tree's objects live until the end anyway."""
    gc.set_threshold(100_000, 20, 20)


def pass_loaded_file(command: Callable[..., None]) -> Callable[..., None]:
    """Adds FILE and the shared options to a command, which then gets a LoadedFile as its first argument."""

    @click.argument("file", type=EXISTING_PATH)
    @click.option(
        "--nodes",
        multiple=True,
        metavar="[LABEL:]RESOURCES",
        help="A partition's total, such as memory-mb=32768,vcores=32,gpu=ID1,gpu=ID2. Repeat it for each label.",
    )
    @click.option("--scheduler-version", metavar="VERSION", help="The version that the cluster runs, such as 3.4.")
    @click.option(
        "--site",
        type=EXISTING_PATH,
        multiple=True,
        help="The cluster's yarn-site.xml, resource-types.xml or core-site.xml, or their folder. Repeat it for each.",
    )
    @click.option("--live", type=EXISTING_PATH, metavar="REPLY", help="A saved reply of /ws/v1/cluster/scheduler.")
    @click.option(
        "--usage", type=EXISTING_PATH, metavar="REPLY", help="A saved reply of Mesos's /slaves or /roles, or a folder."
    )
    @click.option("--over", metavar="stock|FILE", help="Lay FILE's keys over the stock configuration, or over another.")
    @functools.wraps(command)
    def with_spec(
        file: Path,
        nodes: tuple[str, ...],
        scheduler_version: str | None,
        site: tuple[Path, ...],
        live: Path | None,
        usage: Path | None,
        over: str | None,
        **rest: Any,
    ) -> None:
        collect_less_often()
        read = functools.partial(
            import_with_notes,
            site=[file for path in site for file in _site_files(path)],
            live=read_file(live) if live else None,
            usage=read_files(usage) if usage else (),
            nodes=[parse_node_group(text, "--nodes") for text in nodes],
            version=scheduler_version,
            over=_load_base(over) if over else None,
        )
        files = read_files(file)
        spec = read(files)
        scheduler = scheduler_for(spec)

        def load_other(path: Path) -> Spec:
            return read(read_files(path), expected=scheduler)

        command(LoadedFile(scheduler, spec, file, load_other, files, bool(over)), **rest)

    return with_spec


def find_queue(tree: Tree, name: str) -> Queue:
    """Finds a queue by its full path, or by an end of it that only one queue has."""
    if queue := tree.find(name):
        return queue
    matches = [queue for queue in tree.walk() if queue.path.endswith(tree.composition.spec.separator + name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{name} could be {' or '.join(queue.path for queue in matches[:5])}.")
    noun = scheduler_for(tree.composition.spec).noun
    raise InputError(f"There is no {noun} {name}.{did_you_mean(name, [queue.path for queue in tree.walk()])}")
