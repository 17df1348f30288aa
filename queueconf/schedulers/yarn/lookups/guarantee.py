"""What a leaf's jobs can count on, and why that may be nothing."""

from queueconf.core.protocols.lookups import LeafGuarantee
from queueconf.core.resources.amounts import MEMORY
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.schedulers.yarn.keys import with_label
from queueconf.schedulers.yarn.lookups.addresses import address_to_edit
from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def guarantee_of(leaf: YarnQueue) -> LeafGuarantee:
    label = leaf.get("default-node-label-expression") or ""
    amounts = leaf.effective_share(label).guaranteed
    if amounts[MEMORY]:
        return LeafGuarantee(amounts, label, None)
    highest = [each for each in leaf.lineage() if not each.effective_share(label).guaranteed[MEMORY]][-1]
    text, why = f"The capacity of {highest.path} comes to no memory", highest.effective_share(label).remark
    address = address_to_edit(highest, with_label(label, "capacity"))
    return LeafGuarantee(amounts, label, TraceStep(StepResult.NOTED, text, why, address))
