"""Follows plans on a real HA pair, doing only what their text says, and has the standby take over.

python -m tests.oracle.yarn.failovers VERSION COUNT [FIRST_SEED]

Each ResourceManager has a JVM and a configuration folder to itself. A failover ends the active one, which then comes
back as the standby. No application is recovered.
"""

import sys
import tempfile
from collections import Counter
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from queueconf.core.results.rollout import StepKind
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.rollout import commands
from tests.oracle.yarn.case import MAIN
from tests.oracle.yarn.endings import unlike_a_start
from tests.oracle.yarn.generate.pairs import pair as generated
from tests.oracle.yarn.operating import SITE, Broken, Operator, files_of, with_fit_jobs
from tests.oracle.yarn.resourcemanager import ResourceManager
from tests.oracle.yarn.rollouts import Report

EVERYWHERE = "on every ResourceManager"
HA = {
    "yarn.resourcemanager.ha.enabled": "true",
    "yarn.resourcemanager.ha.rm-ids": "rm1,rm2",
    "yarn.resourcemanager.hostname.rm1": "127.0.0.1",
    "yarn.resourcemanager.hostname.rm2": "127.0.0.2",
}


class NeverActive(Broken):
    """Not even a pair that has just started has an active ResourceManager."""


class Member(Operator):
    def __init__(self, driver, nodes, name, stores):
        super().__init__(driver, nodes)
        self.folder = {}
        self.settings = {
            "yarn.resourcemanager.ha.id": name,
            "yarn.resourcemanager.ha.automatic-failover.enabled": "false",
            "yarn.scheduler.configuration.fs.path": f"file://{stores}/shared",
            "yarn.scheduler.configuration.leveldb-store.path": f"{stores}/{name}",
        }

    def put(self, files):
        self.folder |= files
        self.do("nothing", self.folder)

    def run(self, command):
        if "--daemon stop" in command:
            self.do("stop")
        if commands.EMPTY_STORE in command:
            self.do("empty store", settings=self.settings)
        if "--daemon start" in command:
            self.do("stand by", settings=self.settings)


class Pair:
    def __init__(self, drivers, nodes, stores):
        self.active, self.standby = (Member(each, nodes, f"rm{n}", stores) for n, each in enumerate(drivers, 1))

    def start(self, spec):
        for member in self.active, self.standby:
            member.put(files_of(spec))
            member.run(commands.RESTART)
        if refusal := self.active.attempt("activate").get("refusal"):
            raise NeverActive(refusal)

    def fail_over(self):
        self.active.run(commands.STOP)
        if refusal := self.standby.attempt("activate").get("refusal"):
            raise Broken(f"the standby did not become active: {refusal}")
        self.active, self.standby = self.standby, self.active
        self.standby.run(commands.START)

    def follow(self, plan, *, with_failovers=False):
        """`with_failovers` has one after every refresh, at the worst moment: before the standby is restarted."""
        for step in plan.steps:
            if step.kind is StepKind.DRAIN:
                self.active.drain(step)
                continue
            for line in step.text.splitlines()[1:]:
                self._put_files(line, files_of(step.spec))
                if step.kind is StepKind.RESTART:
                    self._restart(line)
                elif "restart each standby" in line:
                    self.standby.run(line)
                elif self._refresh(line, step) and with_failovers:
                    self.fail_over()

    def _put_files(self, line, files):
        if line.startswith("First, in"):
            names = [SITE]
        elif line.startswith("First put the file of rules"):
            names = files.keys() - {SITE, MAIN}
        elif "put the file in place" in line.lower():
            names = [MAIN]
        else:
            return
        for member in (self.active, self.standby) if EVERYWHERE in line else (self.active,):
            member.put({name: files[name] for name in names})

    def _refresh(self, line, step):
        if commands.REFRESH in line:
            self.active.do("refresh")
        elif "curl" in line:
            self.active.do("put", body=step.payloads[0][1], file=files_of(step.spec)[MAIN])
        else:
            return False
        if commands.REFRESH_PRIORITY in line:
            self.active.do("priority")
        return True

    def _restart(self, line):
        if "on each standby, and last on the active one" in line:
            self.standby.run(line)
            self.active.run(line)
            self.active, self.standby = self.standby, self.active
        elif commands.SHOW_STATES in line:
            self.active.do("activate")
        else:
            for member in (self.active, self.standby) if EVERYWHERE in line else (self.active,):
                member.run(line)


@contextmanager
def started(drivers, spec, nodes):
    with tempfile.TemporaryDirectory(prefix="yarn-stores-") as stores:
        pair = Pair(drivers, nodes, stores)
        try:
            pair.start(spec)
            yield pair
        finally:
            for member in pair.active, pair.standby:
                member.run(commands.STOP)


def on_a_pair(case, store):
    return replace(case, site=case.site | HA | {"yarn.scheduler.configuration.store.class": store}).spec()


def roll_out(drivers, cases, store, *, with_failovers=False, alter=lambda plan: plan):
    """From each case to the next. Only then does the standby take over, and it must hold the last one's values."""
    counts, specs, plans = Counter(), [on_a_pair(case, store) for case in cases], []
    with started(drivers, specs[0], cases[0].nodes) as pair:
        for case, old, new in zip(cases, specs, specs[1:], strict=False):
            pair.active.submit(case.steps)
            plans.append(plan := YARN.plan(old, new.model_copy(update={"live": pair.active.reply()})))
            if plan.impossible:
                raise Broken(f"no plan: {plan.impossible}")
            pair.follow(alter(plan), with_failovers=with_failovers)
            counts["restarts of the standby"] += sum(bool(step.standbys) for step in plan.steps)
            counts["restart plans"] += bool(plan.restart)
            counts["plans that leave the standby alone"] += not (plan.restart or any(x.standbys for x in plan.steps))
        pair.fail_over()
        ending = pair.active.settled()
    if found := unlike_a_start(drivers[0], cases[0].nodes, cases[-1].files(), {"taken over": ending}, Counter()):
        # Every pair has its first refresh before any node registers, which a lone ResourceManager never does.
        with started(drivers, specs[-1], cases[0].nodes) as fresh:
            if ending.values != fresh.active.settled().values:
                raise Broken(found)
        counts["endings like a pair's start, and not a lone one's"] += 1
    return counts


def every_way(drivers, old, new, stores=("file", "fs")):
    counts = Counter()
    if not all([_becomes_active(drivers, old, new), _becomes_active(drivers, new, old)]):
        return Counter({"pairs with a side that HA cannot run": 1})
    ways = {
        "there": ((old, new), False),
        "back": ((new, old), False),
        "there, with a failover in every step": ((old, new), True),
        "there and back": ((old, new, old), False),
    }
    for store in stores:
        for way, (cases, with_failovers) in ways.items():
            try:
                counts += roll_out(drivers, cases, store, with_failovers=with_failovers)
            except Broken as broken:
                raise Broken(f"{way}, {store} store: {broken}") from None
            counts[f"{way}, {store} store"] += 1
    return counts


def _becomes_active(drivers, case, other):
    """It must be accepted, and have a plan to it, exactly if it does."""
    spec, is_active = on_a_pair(case, "file"), False
    with suppress(NeverActive), started(drivers, spec, case.nodes):
        is_active = True
    if bool(why := YARN.plan(on_a_pair(other, "file"), spec).impossible) == is_active:
        raise Broken(f"it becomes active, though: {why}" if is_active else "a plan to what never becomes active")
    if YARN.resolve(spec).verdict().refuses == is_active:
        raise Broken(f"the verdict is not that it {'starts' if is_active else 'is refused'}")
    return is_active


def run(drivers, version, seeds):
    report = Report(version)
    for seed in seeds:
        try:
            report.counts += with_fit_jobs(lambda *cases: every_way(drivers, *cases), generated(seed, version))
        except Broken as broken:
            report.disagreements[seed] = str(broken)
    return report


@contextmanager
def two_drivers(version):
    with closing(ResourceManager(version, "Operator")) as one, closing(ResourceManager(version, "Operator")) as other:
        yield one, other


if __name__ == "__main__":
    version, count, first = sys.argv[1], int(sys.argv[2]), int((sys.argv[3:] or [0])[0])
    with two_drivers(version) as both:
        print(outcome := run(both, version, range(first, first + count)))
    sys.exit(bool(outcome.disagreements))
