"""Carries out a plan on the real ResourceManager, step by step, and holds it to what the steps promise."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from queueconf.core.results.rollout import StepKind
from queueconf.core.spec.model import LiveQueue
from queueconf.core.spec.paths import DOTTED_KEYS
from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.yarn.keys import same_text
from tests.oracle.yarn.case import MAIN, xml

SITE = "yarn-site.xml"
STORE = {"yarn.scheduler.configuration.store.class": "memory"}


class Ending(NamedTuple):
    # By path, and the scheduler's own under "".
    values: dict
    # Siblings are in the order in which the scheduler holds them.
    queues: list


class Broken(AssertionError):
    pass


class Unfit(Exception):
    """A submission ended the ResourceManager, or made a second queue at one path. Neither is a plan's fault."""


def with_fit_jobs(trial, cases):
    """Tries again without each submission that turns out to be unfit."""
    while True:
        try:
            return trial(*cases)
        except Unfit as unfit:
            cases = [replace(case, steps=[job for job in case.steps if job != unfit.args[0]]) for case in cases]


def files_of(spec):
    """As exported. The site file is not, so it is made from the keys that the steps' texts name."""
    return scheduler_for(spec).write(spec) | {SITE: xml({f"/{key}": text for key, text in spec.site.set.items()})}


class Operator:
    """One ResourceManager at a time. With `by_api` it has a store, and never gets a new main file while it runs."""

    def __init__(self, driver, nodes, *, by_api=False):
        self.driver, self.by_api = driver, by_api
        self.nodes = [{"label": label, "resources": total} for label, total in nodes.items()]
        self.queues, self.applications = {}, {}

    def attempt(self, action, files=(), **details):
        (answer,) = self.driver.ask(dict(files), self.nodes, [{"do": action, **details}])
        if "queues" in answer:
            self.queues = {each["path"]: each for each in answer["queues"]}
            self.applications = {int(number): queue for number, queue in answer["applications"].items()}
        return answer

    def do(self, action, files=(), **details):
        if "refusal" in (answer := self.attempt(action, files, **details)):
            raise Broken(f"{action} was refused: {answer['refusal']}")
        return answer

    def start(self, files, **settings):
        self.main_file = files[MAIN]
        self.do("start", files, settings=(STORE if self.by_api else {}) | settings)

    def submit(self, jobs):
        for job in jobs:
            answer = self.attempt("submit", **job)
            if "refusal" in answer or len(answer["queues"]) > len(self.queues):
                raise Unfit(job)

    def reply(self):
        """What a saved reply of /ws/v1/cluster/scheduler gives."""
        counts = Counter(self.applications.values())
        return tuple(
            LiveQueue(
                path=path,
                dynamic=bool(each["made"]),
                leaf=each["leaf"],
                state=each["state"],
                applications=counts[each["object"]],
            )
            for path, each in self.queues.items()
            if path != "root" and (each["made"] or each["state"] != "RUNNING" or counts[each["object"]])
        )

    def dynamic(self):
        return {path for path, each in self.queues.items() if each["made"] in ("v1", "v2")}

    def below(self, tops):
        return [each for path, each in self.queues.items() if any(DOTTED_KEYS.is_within(path, top) for top in tops)]

    def applications_in(self, queues):
        objects = {each["object"] for each in queues}
        return [number for number, queue in self.applications.items() if queue in objects]

    def follow(self, plan):
        """Gives how many applications were waited for."""
        waited, drained = 0, []
        for step in plan.steps:
            if step.kind is StepKind.DRAIN:
                drained += self.below(step.queues)
                waited += self.drain(step)
            elif step.kind is StepKind.RESTART:
                self._restart(step, [each for each in drained if each["leaf"]])
                return waited
            else:
                self._refresh(step)
        if kept := {each["object"] for each in drained} & {each["object"] for each in self.queues.values()}:
            raise Broken(f"drained for nothing: {[each['path'] for each in drained if each['object'] in kept]}")
        return waited

    def drain(self, step):
        """Only what the step names ends. Every other application runs on through the whole plan."""
        numbers = self.applications_in(self.below(step.queues))
        self.do("finish", numbers=numbers)
        if "by other means" not in step.text:
            self._expect("STOPPED", self.below(step.queues))
        return len(numbers)

    def _expect(self, state, queues):
        if other := [each["path"] for each in queues if each["state"] != state]:
            raise Broken(f"not {state}: {other}")

    def _refresh(self, step):
        files = files_of(step.spec)
        if not self.by_api:
            self.do("refresh", files)
        else:
            if not step.payloads:
                raise Broken("a step has no payload")
            ((_, body),) = step.payloads
            answer = self.do("put", files | {MAIN: self.main_file}, body=body, file=files[MAIN])
            stored, wanted = answer["stored"], answer["in file"]
            if other := [key for key in stored | wanted if not same_text(key, stored.get(key), wanted.get(key))]:
                raise Broken(f"the store differs from the step's file in {other}")
        if "-refreshClusterMaxPriority" in step.text:
            self.do("priority")
        if step.kind is StepKind.START:
            self._expect("RUNNING", [self.queues[path] for path in step.queues if path in self.queues])
        if orphans := self.applications.keys() - set(self.applications_in(self.queues.values())):
            raise Broken(f"the applications {sorted(orphans)} have lost their queues")

    def _restart(self, step, drained):
        """Recovery needs each application's queue as a leaf, or a parent that creates it."""
        busy = [each for each in self.queues.values() if self.applications_in([each])]
        self.start(files_of(step.spec))
        if needless := [each["path"] for each in drained if self.queues.get(each["path"], {}).get("leaf")]:
            raise Broken(f"drained for nothing: {needless}")
        for each in busy:
            if each["made"] and each["path"] not in self.queues:
                self.create(each)
            if not self.queues.get(each["path"], {}).get("leaf"):
                raise Broken(f"the applications of {each['path']} would not survive the restart")

    def create(self, queue):
        name = queue["path"].removeprefix(queue["parent"] + ".")
        return self.attempt("create", parent=queue["parent"], name=name)

    def settled(self):
        """Every value, once the queues that the file itself stops have drained."""
        draining = [each for each in self.queues.values() if each["state"] == "DRAINING"]
        self.do("finish", numbers=self.applications_in(draining))
        answer = self.do("report")
        return Ending(answer["values"] | {"": answer["scheduler"]}, list(self.queues.values()))
