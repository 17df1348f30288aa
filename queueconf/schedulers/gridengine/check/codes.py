"""Lists the codes of the errors, and what each means."""

MEANINGS = {
    "bad-name": "qmaster refuses the name of a queue or a host group.",
    "unknown-attribute": "There is no such attribute. A near miss comes with the real name.",
    "missing-value": "An attribute is missing from an imported file, or is empty.",
    "repeated": "An attribute, an override for one host or group, or a host group is there twice.",
    "bad-syntax": "Overrides are not written as `1,[@gpu=4],[node1=8]`.",
    "bad-value": "A text does not suit the attribute's type.",
    "out-of-range": "`slots` or `priority` is outside its range.",
    "unknown-host": "A hostlist has a host that is not declared, or a text that cannot be a host.",
    "unknown-group": "A hostlist or an override names a host group that does not exist.",
    "group-cycle": "A host group contains itself.",
    "unknown-object": "A parallel environment, user set or other outside object is not among those declared.",
    "bad-complex-value": "An instance's `complex_values` has a value of the wrong type.",
    "unknown-subordinate": "`subordinate_list` names a queue that does not exist.",
    "subordinate-loop": "A queue is its own subordinate, or slot-wise subordinates form a loop on a host.",
}
