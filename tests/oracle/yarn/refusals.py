"""What Hadoop says for each of our error codes. Refusing for another reason than Hadoop's is a disagreement."""

import re

MESSAGES = {
    "bad-value": r"NumberFormatException|Variable substitution depth|No enum constant.*AppPriority|getMaxPriority"
    r"|Index 0 out of bounds|Unknown unit|Acceptable units|not a valid resource type/amount|workflow priority"
    r"|Invalid configuration store|mapping format|WEIGHT maximum|sorting-interval"
    r"|Illegal capacity of [^ ]+ for (queue|node-label)|maximumCapacityCalculator|ResourceVector|resourcesByName"
    r"|^IllegalArgumentException: null$|PatternSyntaxException",
    "out-of-range": r"Illegal capacity of [^ ]+ for (queue|node-label)|Illegal weight",
    "bad-state": r"No enum constant.*QueueState|Invalid queue state",
    "unknown-policy": r"ClassNotFoundException|Class is not configured|cannot be cast to class \S+OrderingPolicy"
    r"|Failed to find class of specified policy",
    "unknown-resource": r"Unknown resource",
    "bad-label-key": r"StringIndexOutOfBounds",
    "allocation-range": r"Invalid resource scheduler \w+ allocation",
    "resource-types": r"re-define mandatory resource|not a valid resource name|RM uses DefaultResourceCalculator"
    r"|specified twice|Unknown unit|No enum constant.*ResourceTypes|Defined mandatory resource type",
    "no-queues": r"missing child queue names",
    "reservable-parent": r"Only Leaf Queues can be reservable",
    "running-under-stopped": r"cannot be STOPPED as the child|Please activate the parent",
    "labels-beyond-parent": r"accessible queue is not ANY|not a subset of parent",
    "default-label-inaccessible": r"Invalid default label expression",
    "allocation-above-cluster": r"maximum allocation cannot be larger",
    "lifetime-above-maximum": r"can't exceed maximum lifetime",
    "user-weight-range": r"Weight \(.*must be between",
    "guarantee-above-maximum": r"is greater than its max value|abs-maximum-capacity|Illegal call to setMaxCapacity",
    "maximum-above-parent": r"greater than parents max",
    "mixed-capacity": r"used mixed of|both parent and child all use|should use either percentage",
    "absolute-sum": r"is less than to its children",
    "capacity-sum": r"Illegal capacity (sum )?of [^ ]+ for children",
    "label-not-on-parent": r'"effectiveMinRatio" is null',
    "bad-v1-template": r"on configured leaf template|leaf queue template config type"
    r"|abs-maximum-capacity.*leaf-queue-template",
    "bad-rule": r"Illegal queue mapping|unknown mapping prefix|duplicate rule strings|ClassNotFoundException"
    r"|Json\w+Exception|MismatchedInput|InvalidFormat|is undefined|string is empty|Cannot match|getRules"
    r"|^IllegalArgumentException: \w+$",
    "bad-rule-target": r"^YarnException: (Mapping rule|No eligible|Path|Queue path|Target)|mapping contains"
    r"|^IndexOutOfBounds",
    "refresh-removes-queue": r"cannot be deleted from the capacity scheduler",
    "refresh-changes-kind": r"Can ?not convert|Trying to reinitialize \S+ from",
    "refresh-shrinks-allocation": r"can not be decreased",
    "refresh-v1-parent": r"Total of Auto Created leaf queues"
    r"|cannot be cast to class \S+\.(ParentQueue|LeafQueue|AutoCreatedLeafQueue)",
}


def explaining(message, codes):
    """Hadoop gives its first reason and queueconf gives all, so one of ours has to be Hadoop's."""
    return {code for code in codes if re.search(MESSAGES[code], message, re.S)}
