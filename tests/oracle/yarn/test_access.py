"""The access that a queue shows is whom Hadoop lets in."""

from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.oracle.yarn.generate import generate
from tests.oracle.yarn.generate.words import GROUPS, USERS


def test_hadoop_admits_exactly_those_whom_the_effective_acl_names(resource_manager):
    outcomes = []
    for seed in range(60):
        case = generate(seed)
        case.conf = {key: text for key, text in case.conf.items() if not ("mapping" in key or "priority" in key)}
        case.site["yarn.acl.enable"] = "true"
        tree = YARN.resolve(case.spec())
        leaves = [queue for queue in tree.walk() if queue.is_leaf and not queue.dynamic]
        asking = list(zip(leaves, USERS, GROUPS, strict=False))
        case.steps = [{"user": user, "groups": [group], "queue": leaf.path} for leaf, user, group in asking]
        for (leaf, user, group), stage in zip(asking, case.ask(resource_manager())[1:], strict=False):
            is_admitted = "does not have permission" not in stage.get("rejection", "")
            shown = leaf.value("acl_submit_applications").effective.value
            if stage.get("placed") or not is_admitted:
                assert bool(shown.admits(user, [group])) == is_admitted, (seed, leaf.path, user)
                outcomes.append(is_admitted)
    assert min(outcomes.count(True), outcomes.count(False)) >= 10
