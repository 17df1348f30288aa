"""The FILE argument and the options that every command over files shares."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from queueconf.core.inputs import MAX_FILE_BYTES, InputError, InputFile
from queueconf.core.scheduler import Queue, Scheduler, Tree
from queueconf.core.spec import NodeGroup, Spec
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import scheduler_for

MAX_FOLDER_FILES = 200
EXISTING = click.Path(exists=True, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


@dataclass(frozen=True)
class Loaded:
    scheduler: Scheduler
    spec: Spec

    def tree(self) -> Tree:
        return self.scheduler.resolve(self.spec)


def read_file(path: Path) -> InputFile:
    try:
        with path.open("rb") as stream:
            return InputFile(path.name, stream.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise InputError(f"{error.strerror}.", file=str(path)) from None


def read_files(path: Path) -> list[InputFile]:
    if not path.is_dir():
        return [read_file(path)]
    paths = sorted(each for each in path.iterdir() if each.is_file() and not each.name.startswith("."))
    if not 0 < len(paths) <= MAX_FOLDER_FILES:
        raise InputError(f"The folder should hold from 1 to {MAX_FOLDER_FILES} files.", file=str(path))
    return [read_file(each) for each in paths]


def _node_group(text: str) -> NodeGroup:
    label, _, resources = text.rpartition(":")
    return NodeGroup.checked({"label": label.strip(), "resources": resources}, file="--nodes")


def takes_file(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command a Loaded as its first argument."""

    @click.argument("file", type=EXISTING)
    @click.option(
        "--nodes",
        multiple=True,
        metavar="[LABEL:]RESOURCES",
        help="A partition's total, such as memory-mb=32768,vcores=32. Repeat it for each label.",
    )
    @click.option("--scheduler-version", metavar="VERSION", help="The version that the cluster runs.")
    @click.option("--site", type=EXISTING, help="The cluster's yarn-site.xml.")
    @functools.wraps(command)
    def with_spec(
        file: Path, nodes: tuple[str, ...], scheduler_version: str | None, site: Path | None, **rest: Any
    ) -> None:
        spec = import_spec(
            read_files(file),
            site=read_file(site) if site else None,
            nodes=[_node_group(text) for text in nodes],
            version=scheduler_version,
        )
        command(Loaded(scheduler_for(spec), spec), **rest)

    return with_spec


def find_queue(tree: Tree, name: str) -> Queue:
    if queue := tree.find(name):
        return queue
    matches = [queue for queue in tree.walk() if queue.path.endswith(f".{name}")]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{name} could be {' or '.join(queue.path for queue in matches[:5])}.")
    raise InputError(f"There is no queue {name}.{suggestion(name, [queue.path for queue in tree.walk()])}")


def suggestion(word: str, known: list[str]) -> str:
    return "".join(f" Did you mean {match}?" for match in get_close_matches(word, known, 1))
