"""`make bench`, or `python -m tests.bench PART…` for some of its parts. Fails where a target is missed."""

import sys

from tests.bench import commands, editing, files, memory, mesos, pages, rechecking, simulation, storage, waiting
from tests.bench.figure import HEAD

EDITS = (rechecking, editing, commands, waiting, memory, storage)
SCALING = (files, pages, simulation, mesos)
PARTS = {part.__name__.rpartition(".")[2]: (part,) for part in EDITS + SCALING} | {"edits": EDITS, "scaling": SCALING}


def main(names):
    if not set(names) <= PARTS.keys():
        return f"The parts are {', '.join(PARTS)}."
    print(HEAD)
    missed = False
    for name in names or ("edits", "scaling"):
        for part in PARTS[name]:
            for figure in part.figures():
                print(figure, flush=True)
                missed |= figure.is_missed
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
