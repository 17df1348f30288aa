"""Compares queueconf with a real ResourceManager on generated cases, and reports what the cases reached.

python -m tests.oracle.yarn.differential VERSION COUNT [FIRST_SEED]
"""

import sys
from collections import Counter
from dataclasses import dataclass, field

import yaml

from queueconf.core.results.findings import Severity
from queueconf.schedulers.yarn.check.codes import CODES, SPEC_ERRORS
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from tests.oracle.yarn.compare import differences, our_stages
from tests.oracle.yarn.generate import generate_folder
from tests.oracle.yarn.partial import false_errors
from tests.oracle.yarn.refusals import explaining
from tests.oracle.yarn.resourcemanager import ResourceManager
from tests.oracle.yarn.shrink import shrink

MOST_TO_SHRINK = 3
# Hadoop 3.3 has no such refusal.
NOT_REFUSED = {"3.3": {"label-not-on-parent"}}


@dataclass
class Report:
    version: str
    counts: Counter = field(default_factory=Counter)
    reached: set = field(default_factory=set)
    # By seed.
    disagreements: dict = field(default_factory=dict)
    shrunk: dict = field(default_factory=dict)

    def goals(self):
        """A queue's row counts once a key has decided its value and that was compared, and a scheduler-wide row
        once a file that loads has set it. A refusal counts once Hadoop and queueconf both gave it."""
        rows = {("queue", row.name, row.on) for row in PROPERTIES if self.version in row.versions}
        rows |= {("scheduler-wide", name) for name, row in SCHEDULER_WIDE.items() if self.version in row.versions}
        refusals = {name for name, code in CODES.items() if code.severity is Severity.ERROR} - SPEC_ERRORS.keys()
        return rows | {("refusal", name) for name in refusals - NOT_REFUSED.get(self.version, set())}

    def unreached(self):
        return sorted(self.goals() - self.reached)

    def note(self, real, ours):
        self.counts.update(cases=1, loaded="refusal" not in real[0])
        for index, (theirs, our) in enumerate(zip(real, ours, strict=False)):
            self.reached |= our.get("rows", set())
            self.reached |= {("refusal", code) for code in explaining(theirs.get("refusal", ""), our.get("codes", ()))}
            is_submission = "placed" in theirs or "crash" in theirs
            self.counts.update(
                values=sum(map(len, theirs.get("queues", {}).values())),
                submissions=is_submission,
                accepted=bool(theirs.get("placed")),
                created=len(our.get("created", ())),
                cannot_tell="cannot tell" in our,
                crashes="crash" in theirs,
                refreshes=index > 0 and not is_submission,
                refreshes_refused=index > 0 and "refusal" in theirs,
            )

    def __str__(self):
        totals, missed = Counter(goal[0] for goal in self.goals()), Counter(goal[0] for goal in self.unreached())
        lines = [
            f"Hadoop {self.version}: {len(self.disagreements)} disagreements",
            ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in self.counts.items()),
            "reached "
            + ", ".join(f"{totals[kind] - missed[kind]} of {totals[kind]} {kind} rows" for kind in sorted(totals)),
            *(f"not reached: {' '.join(goal)}" for goal in self.unreached()),
            *(f"seed {seed}: {found[0]}" for seed, found in self.disagreements.items()),
        ]
        if self.shrunk:
            lines += ["Shrunk, for cases/:", yaml.safe_dump(self.shrunk, sort_keys=False, width=120)]
        return "\n".join(lines)


def run(resource_manager, version, seeds):
    report = Report(version)
    for seed in seeds:
        case = generate_folder(seed, version)
        real = case.ask(resource_manager)
        ours = [stage for _, stage in zip(real, our_stages(case), strict=False)]
        report.note(real, ours)
        if found := differences(case, real, ours):
            report.disagreements[seed] = found
            if len(report.shrunk) < MOST_TO_SHRINK:
                small = shrink(case, lambda each: differences(each, each.ask(resource_manager))).written()
                report.shrunk[f"seed {seed}"] = {"versions": [small.pop("version", "3.4")], **small}
        elif "refusal" not in real[0] and (found := false_errors(case, seed)):
            report.disagreements[seed] = found
    return report


def main(run):
    version, count, first = sys.argv[1], int(sys.argv[2]), int((sys.argv[3:] or [0])[0])
    resource_manager = ResourceManager(version)
    try:
        print(outcome := run(resource_manager, version, range(first, first + count)))
    finally:
        resource_manager.close()
    sys.exit(bool(outcome.disagreements))


if __name__ == "__main__":
    main(run)
