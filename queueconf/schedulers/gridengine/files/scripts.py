"""Writes the shell scripts that load a configuration with qconf, and that remove what it no longer has."""

from collections.abc import Iterable, Mapping, Sequence
from shlex import join

from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.graphs import dependencies_first, find_cycles

LOAD, REMOVE = "load.sh", "remove.sh"

_COMMON = r"""
set -eu
qconf -sh >/dev/null
scratch=$(mktemp)
trap 'rm -f "$scratch"' EXIT

queues=$(qconf -sql 2>/dev/null) || queues=
groups=$(qconf -shgrpl 2>/dev/null) || groups=
has_queue() { printf '%s\n' "$queues" | grep -Fxq -e "$1"; }
has_group() { printf '%s\n' "$groups" | grep -Fxqi -e "$1"; }

# qconf can exit with 0 when it has refused a file, and with 1 when it has stored one. So this reads the answer,
# and in the second case asks again, which settles it.
store() {
    status=0
    answer=$(qconf "-$1$2" "$3" 2>&1) || status=$?
    printf '%s\n' "$answer"
    case $status:$answer in
        0:*'" to '*' list' | 0:*'" in '*' list') ;;
        *'" to '*' list' | *'" in '*' list') qconf "-M$2" "$3" ;;
        *) printf 'Stopped: qmaster refused %s.\n' "$3" >&2; exit 1 ;;
    esac
}

without_subordinates() {
    awk '/^subordinate_list[ \t]/ { print "subordinate_list NONE"; skip = 1 } !skip; !/\\$/ { skip = 0 }'
}
"""
_LOADING = r"""
group() { if has_group "$1"; then store M hgrp "./$2"; else store A hgrp "./$2"; fi; }
queue() { if has_queue "$1"; then store M q "./$2"; else store A q "./$2"; fi; }

# Queues that name each other as subordinates must all exist before any can be complete.
announce() {
    if has_queue "$1"; then return; fi
    without_subordinates <"./$2" >"$scratch"
    store A q "$scratch"
    queues=$(qconf -sql)
}

hosts_of() {
    SGE_SINGLE_LINE=1 qconf -sq "$1" | sed -n 's/^hostlist *//p' | tr ' ,' '\n\n' | while read -r word; do
        case $word in @*) qconf -shgrp_resolved "$word" | tr ' ' '\n' ;; *) printf '%s\n' "$word" ;; esac
    done
}

# qmaster keeps an instance whose host has left if its values were ambiguous then.
# Such a host is put back for a moment, with values of its own, so that it can leave properly.
sweep() {
    { hosts_of "$1"; echo '#'; qselect -q "$1" 2>/dev/null || :; } >"$scratch"
    left=$(queue=$1 awk -F@ '
        { short = tolower($NF); sub(/\..*/, "", short) }
        listed && $1 "" == ENVIRON["queue"] "" && !(short in member) { print $2 }
        !listed { member[short] }
        $0 == "#" { listed = 1 }' "$scratch")
    if [ -z "$left" ]; then return; fi
    SGE_SINGLE_LINE=1 qconf -sq "$1" | left=$left awk '
        BEGIN { count = split(ENVIRON["left"], hosts) }
        /^hostlist/ { sub(/ NONE *$/, ""); for (n = 1; n <= count; n++) $0 = $0 " " hosts[n] }
        index($0, ",[@") {
            usual = substr($0, 1, index($0, ",[") - 1); sub(/^[^ ]+ +/, "", usual)
            for (n = 1; n <= count; n++) if (!index($0, ",[" hosts[n] "=")) $0 = $0 ",[" hosts[n] "=" usual "]"
        }
        { print }' >"$scratch"
    store M q "$scratch"
    store M q "./$2"
}

cd "$(dirname "$0")"
"""
_REMOVING = r"""
group() { if has_group "$1"; then qconf -dhgrp "$1"; fi; }
queue() { if has_queue "$1"; then qconf -dq "$1"; fi; }

# A queue cannot go while another names it as a subordinate.
release() { if has_queue "$1"; then qconf -sq "$1" | without_subordinates >"$scratch"; store M q "$scratch"; fi; }
"""


def load_script(config: CellConfig, files: Mapping[str, str]) -> str:
    looping = [queue for loop in find_cycles(config.subordinates) for queue in loop]
    # qmaster refuses to close a loop over slot-wise links, so any queue-wise link of a loop goes first.
    early = [
        name
        for name in looping
        if not any(entry.value.slots for entry in config.valid_entries(name, "subordinate_list"))
    ]
    order = dependencies_first(config.subordinates)
    needed = [
        name for name in order if name not in looping and any(name in config.subordinates[queue] for queue in early)
    ]
    calls = [("group", name) for name in dependencies_first(config.groups.nesting)]
    calls += [("announce", name) for name in (*looping, *needed)]
    calls += [("queue", name) for name in dict.fromkeys([*early, *order])]
    calls += [("sweep", name) for name in config.queues]
    purpose = "Adds or replaces each host group and queue in this folder, and removes none."
    return _script(purpose, _LOADING, ([verb, name, files[name]] for verb, name in calls))


def remove_script(old: CellConfig, paths: Sequence[str]) -> str:
    edges = {queue: names for queue, names in old.subordinates.items() if queue in paths}
    calls = [["release", queue] for loop in find_cycles(edges) for queue in loop]
    calls += [["queue", name] for name in reversed(dependencies_first(edges))]
    calls += [["group", name] for name in reversed(dependencies_first(old.groups.nesting)) if name in paths]
    return _script(f"Removes the queues and host groups that are gone. Run {LOAD} first.", _REMOVING, calls)


def _script(purpose: str, functions: str, calls: Iterable[Sequence[str]]) -> str:
    heading = f"#!/bin/sh\n# {purpose}\n# Run it with sh, as a Grid Engine manager. It is safe to run again."
    return heading + _COMMON + functions + "\n" + "".join(f"{join(call)}\n" for call in calls)
