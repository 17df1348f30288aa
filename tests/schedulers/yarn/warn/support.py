"""Builds specs for the tests of warnings, and checks their fixes."""

import random
from dataclasses import dataclass, field

from queueconf.core.edits import apply_edits
from queueconf.core.results.findings import Severity
from queueconf.schedulers.registry import scheduler_for
from tests.oracle.yarn.case import NODES, Case
from tests.oracle.yarn.generate import generate

# Two leaves about which there is nothing to say.
BASE = {"root.queues": "default,batch", "root.default.capacity": "50", "root.batch.capacity": "50"}
UNREAD = (
    "unread-key",
    "incomplete-path",
    "misspelt-queue",
    "unlisted-queue",
    "wrong-kind-of-queue",
    "not-in-this-version",
    "template-matches-nothing",
    "template-always-loses",
    "unused-rules",
)


def case_of(conf, site=None, nodes=NODES, version="3.4"):
    """Keys are laid over BASE, and None removes one."""
    if isinstance(conf, dict):
        conf = {key: text for key, text in (BASE | conf).items() if text is not None}
    return Case(conf, site or {}, nodes, version=version)


def spec_of(conf, site=None, **options):
    spec = case_of(conf, site, **options).spec()
    return spec.model_copy(update={"site": None}) if site is None else spec


def with_typos(seed, version):
    """A generated case in which two keys have lost a character."""
    case, rng = generate(seed, version), random.Random(seed)
    for key in rng.sample(list(case.conf), min(2, len(case.conf))):
        at = rng.randrange(len(key))
        case.conf[key[:at] + key[at + 1 :]] = case.conf.pop(key)
    return case


def findings(spec):
    return scheduler_for(spec).resolve(spec).findings()


def warnings(spec, code=None):
    return [each for each in findings(spec) if each.severity is Severity.WARNING and code in (None, each.code)]


def errors_among(found):
    return {(finding.code, finding.queue) for finding in found if finding.severity is Severity.ERROR}


def errors(spec):
    return errors_among(findings(spec))


def subject(finding):
    return finding.code, finding.queue, finding.key


def check_fix(spec, warning, old_errors=None):
    """Finding a spec's errors is slow, so a test of many fixes passes them in."""
    fixed = apply_edits(spec, warning.fix.edits)
    scheduler_for(fixed).validate_spec(fixed)
    after = findings(fixed)
    assert subject(warning) not in map(subject, after), warning
    assert errors_among(after) <= (errors(spec) if old_errors is None else old_errors), warning
    return fixed


@dataclass
class Example:
    name: str
    code: str
    conf: dict | str
    says: str
    # What turns it into a near miss: keys to lay over it or a whole file, or other options.
    unless: dict | str = field(default_factory=dict)
    unless_options: dict = field(default_factory=dict)
    # The keys that the fix changes, with None for one that it removes.
    fix: dict | None = None
    options: dict = field(default_factory=dict)

    def spec(self):
        return spec_of(self.conf, **self.options)

    def near_miss(self):
        conf = self.conf | self.unless if isinstance(self.unless, dict) else self.unless
        return spec_of(conf, **self.options | self.unless_options)
