"""Lists the codes of the warnings, and what each means."""

MEANINGS = {
    "not-supplied": "A host group, a queue or another object is assumed to exist, so the verdict has a condition.",
    "unchecked-attribute": "A queue has attributes of Univa's or Altair's Grid Engine, so there is no verdict.",
    "ambiguous": "Two groups of a host set the same attribute, so its instance gets neither value.",
    "no-hosts": "A queue has no instances.",
    "idle-override": "An override is for a host or a group that has no part in the queue.",
    "hidden-override": "A variable brings an override, and another key takes its place.",
    "two-spellings": "A host appears both with and without its domain.",
    "awkward-name": "qconf and qsub would read a queue's name as a pattern or an option.",
    "soft-above-hard": "A soft limit is above the hard one, so jobs are killed unwarned.",
    "allowed-and-barred": "A user set or a project is both let in and kept out.",
    "mutual-suspension": "Queues on one host are subordinates of each other.",
    "negative-amount": "A time or an amount of memory is below 0, or is not a number.",
    "bad-threshold": "A threshold names no complex attribute, or has a value of the wrong type.",
    "unknown-signal": "A method names a signal that does not exist.",
    "relative-path": "A program or `tmpdir` does not start with `/`.",
    "unexpanded": "A value holds a stand-in or a variable that nothing will fill in.",
    "ignored-text": "qmaster drops part of a value without a word.",
    "unread-key": "A preset that no queue lists holds a key that is no attribute.",
}
