"""Promises that hold for every warning, on seeded files that are realistic, odd or broken."""

from dataclasses import replace

import pytest

from queueconf.core.results.findings import Severity
from queueconf.core.spec.model import Site
from queueconf.schedulers.yarn.keys import PREFIX
from queueconf.schedulers.yarn.releases import EVERY_VERSION
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn import failing_first_jobs
from queueconf.schedulers.yarn.warn.all_warnings import CHECKS
from queueconf.schedulers.yarn.warn.common.base import TreeFacts
from tests.oracle.yarn.generate import generate
from tests.schedulers.yarn.warn.support import check_fix, errors, errors_among, findings, subject, with_typos

UNLIKE_THE_DEFAULTS = {
    "yarn.scheduler.minimum-allocation-mb": "32",
    "yarn.acl.enable": "true",
    "yarn.admin.acl": "yarn",
    "yarn.node-labels.enabled": "true",
}


@pytest.mark.parametrize("version", EVERY_VERSION)
@pytest.mark.parametrize("make", [generate, with_typos])
def test_warnings_are_distinct_and_each_fix_removes_its_own(make, version):
    fixed = 0
    for seed in range(12):
        spec = make(seed, version).spec()
        if seed % 3 == 0:
            spec = spec.model_copy(update={"nodes": (), "site": None})
        before = findings(spec)
        found = [each for each in before if each.severity is Severity.WARNING and each.code != "not-modelled"]
        assert len(set(map(subject, found))) == len(found), seed
        for warning in (each for each in found if each.fix):
            check_fix(spec, warning, errors_among(before))
            fixed += 1
    assert fixed >= 10


def claims_about(spec):
    """By subject, before merging changes that. A leaf that runs nothing may do so for another cause first."""
    facts = TreeFacts(YarnTree(spec))
    failures, unusable = failing_first_jobs.try_first_jobs(facts)
    claims = {each.subject: each.message for check in CHECKS[1:] for each in check(facts)}
    claims |= {each.queue: each.message for each in failures}
    return claims | {facts.static_path(each.leaf): each.warning.message for each in unusable}


@pytest.mark.parametrize("version", EVERY_VERSION)
def test_what_is_stated_of_a_partial_description_holds_of_the_whole(version):
    checked = 0
    for seed in range(20):
        case = generate(seed, version)
        whole = replace(case, site=case.site | UNLIKE_THE_DEFAULTS).spec()
        if errors(whole) or not all(case.nodes.values()):
            continue
        truth = claims_about(whole)
        # The scheduler's own keys count in any file, so they stay.
        own = Site(set={key: text for key, text in whole.site.set.items() if key.startswith(PREFIX)})
        for left_out in ({"site": own}, {"nodes": ()}):
            for about, message in claims_about(whole.model_copy(update=left_out)).items():
                # It goes unsaid of a leaf that turns out to run nothing.
                if about[0] == "user-limit-strands" and about[1] in truth:
                    continue
                # That a key is in the wrong file is true either way, but harmless if the right one agrees.
                assert about in truth or ", if yarn-site.xml" in message or about[0] == "site-only-key", (seed, message)
                checked += 1
    assert checked >= 10
