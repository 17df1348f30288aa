"""What a leaf's jobs can count on, and why that may be nothing."""

from queueconf.core.protocols.lookups import Guarantee
from queueconf.core.resources.amounts import MEMORY
from queueconf.core.results.traces import Step, StepResult
from queueconf.schedulers.yarn.keys import labelled
from queueconf.schedulers.yarn.lookups.addresses import setting_of
from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def guarantee_of(leaf: YarnQueue) -> Guarantee:
    label = leaf.get("default-node-label-expression") or ""
    amounts = leaf.allotment(label).guaranteed
    if amounts[MEMORY]:
        return Guarantee(amounts, label, None)
    highest = [each for each in leaf.lineage() if not each.allotment(label).guaranteed[MEMORY]][-1]
    text, why = f"The capacity of {highest.path} comes to no memory", highest.allotment(label).remark
    address = setting_of(highest, labelled(label, "capacity"))
    return Guarantee(amounts, label, Step(StepResult.NOTED, text, why, address))
