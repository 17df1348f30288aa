"""Compares queueconf with a real ResourceManager on generated sequences, and counts what Hadoop did in them.

python -m tests.oracle.yarn.sequences VERSION COUNT [FIRST_SEED]
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from tests.oracle.yarn.compare import differences, our_stages
from tests.oracle.yarn.differential import main
from tests.oracle.yarn.generate.sequences import sequence
from tests.oracle.yarn.rejections import kind_of


@dataclass
class Report:
    version: str
    counts: Counter = field(default_factory=Counter)
    # By seed.
    disagreements: dict = field(default_factory=dict)

    def note(self, case, real):
        self.counts.update(sequences=1, loaded="refusal" not in real[0])
        acls = "on" if case.site.get("yarn.acl.enable") == "true" else "off"
        seen, unfinished, number = set(), set(), 0
        for step, (before, after) in zip(case.steps, pairwise(real), strict=False):
            if "crash" in after:
                self.counts["crashes"] += 1
                return
            self.counts.update(events=1, values=sum(map(len, after["queues"].values())))
            for path in after["queues"].keys() - before["queues"].keys():
                self.counts["created again" if path in seen else "created"] += 1
                seen.add(path)
            for path in before["queues"].keys() - after["queues"].keys():
                self.counts[f"expired: {before['queues'][path]['kind']}"] += 1
            number += "user" in step
            if after.get("placed"):
                unfinished.add(number)
                self.counts.update({f"accepted with ACLs {acls}": 1, "waited": number in after.get("waiting", ())})
            elif "rejection" in after:
                self.counts[f"rejected: {kind_of(after['rejection'])}"] += 1
            elif step.get("finish") in unfinished:
                unfinished.remove(step["finish"])
                started = {*before.get("waiting", ())} - {*after.get("waiting", ()), step["finish"]}
                self.counts.update({"finished": 1, "ran after waiting": len(started)})

    def __str__(self):
        lines = [f"Hadoop {self.version}: {len(self.disagreements)} disagreements"]
        lines += [f"{count:>10,} {name}" for name, count in sorted(self.counts.items())]
        return "\n".join(lines + [f"seed {seed}: {found[0]}" for seed, found in self.disagreements.items()])


def run(resource_manager, version, seeds):
    report = Report(version)
    for seed in seeds:
        case = sequence(seed, version)
        report.note(case, real := case.ask(resource_manager))
        if found := differences(case, real, our_stages(case, with_rows=False), with_causes=True):
            report.disagreements[seed] = found
    return report


if __name__ == "__main__":
    main(run)
