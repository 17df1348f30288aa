"""Gives the same files to qmaster and to queueconf, then gives queueconf's export to qmaster too."""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field

from queueconf.core.results.provenance import Source
from queueconf.core.results.verdicts import Verdict, VerdictAnswer
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.gridengine.scheduler import GridEngine
from queueconf.schedulers.gridengine.values.subordinates import Subordinates
from tests.oracle.gridengine.faults import FAULTS, setup_of
from tests.oracle.gridengine.qmaster import SETTINGS, Qmaster, blank
from tests.oracle.gridengine.texts import KINDS

ENGINE = GridEngine()
_KIND_OF = {name: kind for kind, (attributes, _, _) in KINDS.items() for name in attributes}
_WAYS = ("from the queue", "from a group", "from the host", "ambiguous")


@dataclass
class Report:
    counts: Counter = field(default_factory=Counter)
    reached: set = field(default_factory=set)
    disagreements: list = field(default_factory=list)

    def unreached(self):
        loops = ["queue-wise loop", "mixed loop", "loop across hosts"]
        wanted = [*FAULTS, *loops, "stored with status 1", *(f"{kind} {way}" for kind in KINDS for way in _WAYS)]
        return [each for each in wanted if each not in self.reached]

    def __str__(self):
        return "\n".join([", ".join(f"{count} {name}" for name, count in self.counts.items()), *self.disagreements])


def spec_of(files):
    spec = ENGINE.read([InputFile(f"file{number}", text.encode()) for number, text in enumerate(files.values())])
    return spec.model_copy(update={"settings": SETTINGS})


def printed(value):
    """As `qconf -sq queue@host` prints it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, Subordinates):
        fields = {"": "{0}={1}=0=0=0", "sr": "{0}=0={2}={1}=1", "lr": "{0}=0={2}={1}=16"}
        value = tuple(fields[each.action].format(each.queue, each.number, value.slots) for each in value.members)
    return (" ".join(value) or "NONE") if isinstance(value, tuple) else str(value)


def differences(tree, state):
    ours = {node.path: node for node in tree.walk() if node.kind == "queue instance"}
    if ours.keys() != state.instances.keys():
        yield f"instances {sorted(ours)}, and qmaster has {sorted(state.instances)}"
    for path in ours.keys() & state.instances.keys():
        assert len(state.instances[path]) == 50
        for name, text in state.instances[path].items():
            if (found := printed(ours[path].value(name).value)) != text:
                yield f"{path} {name} is {found!r}, and qmaster has {text!r}"
    stuck = {path for path, node in ours.items() if tree.config.takes_no_jobs(node.owner, node.member)}
    if stuck != state.ambiguous:
        yield f"ambiguous {sorted(stuck)}, and qmaster has {sorted(state.ambiguous)}"
    if {x.queue for x in tree.findings() if "takes no jobs" in x.message} != {x.split("@")[0] for x in state.ambiguous}:
        yield "the findings miss an ambiguous queue"


def refusal(master, setup, report):
    """Of the generated files themselves. An object counts as taken if it can be added and then replaced."""
    for name in dict.fromkeys(setup.announced):
        assert master.load("-Ahgrp" if name.startswith("@") else "-Aq", blank(name)).is_stored
    for name, text in setup.files().items():
        kind = "hgrp" if name.startswith("@") else "q"
        reply = master.load(f"-{'M' if name in setup.announced else 'A'}{kind}", text)
        if reply.is_stored and reply.status:
            reply = master.load(f"-M{kind}", text)
            report.reached.update(["stored with status 1"] * reply.is_stored)
        if not reply.is_stored:
            return reply.text
    return ""


def compare(master, setup, report):
    master.clear()
    refused, spec = refusal(master, setup, report), spec_of(setup.files())
    tree, state = ENGINE.resolve(spec), None if refused else master.state()
    codes = {each.code for each in tree.errors()}
    report.counts["refused" if refused else "accepted"] += 1
    if bool(codes) != bool(refused):
        yield f"errors {[each.message for each in tree.errors()]}, and qmaster says {refused!r}"
        return
    if tree.verdict() != Verdict(VerdictAnswer.REFUSES if refused else VerdictAnswer.ACCEPTS):
        yield f"the verdict on a whole cell is {tree.verdict()}"
    if refused and not (setup.fault and re.search(FAULTS[setup.fault].message, refused)):
        yield f"refused for another reason than {setup.fault!r}: {refused!r}"
    elif refused and FAULTS[setup.fault].code not in codes:
        yield f"codes {codes} for {refused!r}"
    if state:
        yield from differences(tree, state)
        _count(tree, state, report)
    report.reached |= {setup.fault} if refused else setup.features
    master.clear()
    # Without the imported files, every line is queueconf's own.
    files = ENGINE.write(spec if setup.rng.random() < 0.5 else spec.model_copy(update={"files": ()}))
    for run in ("first", "second"):
        reply = master.script(files)
        if bool(reply.status) != bool(refused):
            yield f"the script's {run} run ends with {reply}, and the files themselves with {refused!r}"
        elif state and (after := master.state()) != state:
            yield f"the script's {run} run leaves another state: {list(_changes(state, after))}"


def run(master, seeds):
    report = Report()
    for seed in seeds:
        report.disagreements += [f"seed {seed}: {each}" for each in compare(master, setup_of(seed), report)]
    return report


def _changes(before, after):
    for old, new in zip(before[:2], after[:2], strict=True):
        for path in old | new:
            yield from ((path, x) for x in old.get(path, {}).items() ^ new.get(path, {}).items())


def _count(tree, state, report):
    report.counts.update({"instances": len(state.instances), "ambiguous instances": len(state.ambiguous)})
    for node in filter(None, map(tree.find, state.instances)):
        report.counts["values"] += len(state.instances[node.path])
        for name, kind in _KIND_OF.items():
            value = node.value(name)
            way = {Source.AMBIGUOUS: 3, Source.OWN: 2}.get(value.source, int(value.note.startswith("@")))
            if way or value.winner.text != KINDS[kind][0][name]:
                report.reached.add(f"{kind} {_WAYS[way]}")


if __name__ == "__main__":
    cell = Qmaster()
    try:
        outcome = run(cell, range(*map(int, sys.argv[1:])))
    finally:
        cell.close()
    print(outcome, f"Not reached: {outcome.unreached()}", sep="\n")
    sys.exit(bool(outcome.disagreements))
