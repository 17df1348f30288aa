"""Lists the 49 attributes that a cluster queue has besides its name, with their types and defaults."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from typing import Any, NamedTuple

from queueconf.core.protocols.tree import Field
from queueconf.schedulers.gridengine.keys import HOSTLIST, NONE, Key, is_group
from queueconf.schedulers.gridengine.values import parsers
from queueconf.schedulers.gridengine.values.subordinates import parse_subordinates


class AttributeType(NamedTuple):
    """How one kind of attribute is parsed, and the hint and choices that its form field shows."""

    parse: Callable[[str], Any]
    hint: str
    choices: tuple[str, ...] = ()
    # What an empty override, such as [node1=], stands for, if qmaster accepts one for this type.
    blank: str = ""


class Attribute(NamedTuple):
    name: str
    type: AttributeType
    # What a bare `qconf -sq` suggests. qmaster itself has no defaults.
    default: str
    # The heading under which the pages show it.
    group: str
    help: str
    # If its value names outside objects, such as projects: the setting that declares those.
    object_kind: str = ""

    def field(self) -> Field:
        return Field(self.name, self.group, self.help, self.type.hint, self.type.choices)


def _choice(*choices: str) -> AttributeType:
    return AttributeType(partial(parsers.parse_choice, choices), ", ".join(choices), choices)


COUNT = AttributeType(parsers.parse_count, "a whole number", blank="0")
TIME = AttributeType(
    partial(parsers.parse_quantity, "a time is seconds, hours:minutes:seconds or INFINITY"),
    "seconds, hours:minutes:seconds or INFINITY",
)
MEMORY = AttributeType(
    partial(parsers.parse_quantity, "an amount is a number with at most one letter of K, M, G or T, or INFINITY"),
    "an amount such as 4G, or INFINITY",
)
NAMES = AttributeType(parsers.parse_names, "names with spaces between them, or NONE")
PAIRS = AttributeType(parsers.parse_pairs, "name=value items with commas between them, or NONE")
PROGRAM = AttributeType(str.strip, "an absolute path with arguments, or NONE", blank=NONE)
METHOD = AttributeType(str.strip, "a signal such as SIGTERM, an absolute path with arguments, or NONE", blank=NONE)
_HOSTS = AttributeType(parsers.parse_names, "hosts and @groups with spaces between them, or NONE")
_SLOTS = AttributeType(parsers.parse_slots, f"0 to {parsers.MAX_SLOTS}", blank="0")
_PRIORITY = AttributeType(parsers.parse_priority, "-20 to 20")
_PROCESSORS = AttributeType(parsers.parse_processors, "UNDEFINED, or ranges such as 1-4,8")
_TYPES = AttributeType(
    parsers.parse_queue_types, "BATCH, INTERACTIVE, both, or NONE", ("BATCH INTERACTIVE", *parsers.QUEUE_TYPES, NONE)
)
_BOOLEAN = AttributeType(parsers.parse_boolean, "TRUE or FALSE", ("TRUE", "FALSE"))
_FOLDER = AttributeType(str.strip, "an absolute path", blank=NONE)
_SHELL = AttributeType(parsers.parse_absolute_path, "an absolute path")
_START_MODE = _choice("posix_compliant", "unix_behavior", "script_from_stdin")
_STATE = _choice("default", "enabled", "disabled")
_SUBORDINATES = AttributeType(parse_subordinates, "low.q=2, slots=4(low.q:1:sr) or NONE", blank=NONE)
_NAME = AttributeType(str.strip, "a name, or NONE", blank=NONE)

_PLACING, _LOAD, _ACCESS, _RUNNING, _LIMITS = GROUPS = ("Scheduling", "Load", "Access", "Running jobs", "Limits")
_USER_SETS, _PES = "user_sets", "parallel_environments"

LIMITS = {
    "rt": (TIME, "running time"),
    "cpu": (TIME, "CPU time"),
    "fsize": (MEMORY, "file size"),
    "data": (MEMORY, "data segment"),
    "stack": (MEMORY, "stack"),
    "core": (MEMORY, "core file size"),
    "rss": (MEMORY, "resident memory"),
    "vmem": (MEMORY, "virtual memory"),
}
# In the order that qconf prints them.
_ROWS = [
    Attribute(HOSTLIST, _HOSTS, NONE, _PLACING, "The hosts and host groups on which the queue has an instance."),
    Attribute("seq_no", COUNT, "0", _PLACING, "Its place in the order in which queues are tried, lowest first."),
    Attribute("load_thresholds", PAIRS, "np_load_avg=1.75", _LOAD, "Past any of these, it takes no more jobs."),
    Attribute("suspend_thresholds", PAIRS, NONE, _LOAD, "Past any of these, running jobs are suspended."),
    Attribute("nsuspend", COUNT, "1", _LOAD, "How many jobs are suspended in each interval of overload."),
    Attribute("suspend_interval", TIME, "00:05:00", _LOAD, "The time between two rounds of suspension."),
    Attribute("priority", _PRIORITY, "0", _RUNNING, "The nice value of its jobs. Lower gets more CPU."),
    Attribute("min_cpu_interval", TIME, "00:05:00", _RUNNING, "The time between two automatic checkpoints."),
    Attribute("processors", _PROCESSORS, "UNDEFINED", _RUNNING, "The processors that jobs are bound to. Obsolete."),
    Attribute("qtype", _TYPES, "BATCH INTERACTIVE", _PLACING, "The kinds of serial job that it takes."),
    Attribute("ckpt_list", NAMES, NONE, _PLACING, "The checkpointing environments that it offers.", "checkpoints"),
    Attribute("pe_list", NAMES, NONE, _PLACING, "The parallel environments that it offers.", _PES),
    Attribute("rerun", _BOOLEAN, "FALSE", _RUNNING, "Whether a job starts again after its host has crashed."),
    Attribute("slots", _SLOTS, "1", _PLACING, "How many jobs, or tasks of parallel jobs, run at once on a host."),
    Attribute("tmpdir", _FOLDER, "/tmp", _RUNNING, "Where each job's temporary folder is made."),
    Attribute("shell", _SHELL, "/bin/sh", _RUNNING, "The interpreter of job scripts that ask for no other."),
    Attribute("prolog", PROGRAM, NONE, _RUNNING, "Runs before each job. Put user@ in front to run it as that user."),
    Attribute("epilog", PROGRAM, NONE, _RUNNING, "Runs after each job. Put user@ in front to run it as that user."),
    Attribute("shell_start_mode", _START_MODE, "posix_compliant", _RUNNING, "How a script's interpreter is chosen."),
    Attribute("starter_method", PROGRAM, NONE, _RUNNING, "Starts each job in place of the shell."),
    Attribute("suspend_method", METHOD, NONE, _RUNNING, "Suspends a job in place of SIGSTOP."),
    Attribute("resume_method", METHOD, NONE, _RUNNING, "Resumes a job in place of SIGCONT."),
    Attribute("terminate_method", METHOD, NONE, _RUNNING, "Ends a job in place of SIGKILL."),
    Attribute("notify", TIME, "00:00:60", _RUNNING, "How long before suspension or the end a job can be warned."),
    Attribute("owner_list", NAMES, NONE, _ACCESS, "The users who may suspend and disable the queue."),
    Attribute("user_lists", NAMES, NONE, _ACCESS, "The user sets that may use it. NONE lets everyone.", _USER_SETS),
    Attribute("xuser_lists", NAMES, NONE, _ACCESS, "The user sets that may not use it.", _USER_SETS),
    Attribute("subordinate_list", _SUBORDINATES, NONE, _LOAD, "The queues on a host that give way when it is busy."),
    Attribute("complex_values", PAIRS, NONE, _PLACING, "The resources that each instance offers.", "complexes"),
    Attribute("projects", NAMES, NONE, _ACCESS, "The projects that may use it. NONE lets every job.", "projects"),
    Attribute("xprojects", NAMES, NONE, _ACCESS, "The projects that may not use it.", "projects"),
    Attribute("calendar", _NAME, NONE, _ACCESS, "The calendar that says when it is open.", "calendars"),
    Attribute("initial_state", _STATE, "default", _PLACING, "Its state when it is added or its host's daemon starts."),
    *(
        Attribute(f"{level[0]}_{name}", kind, "INFINITY", _LIMITS, f"The {level} limit on a job's {what}.")
        for name, (kind, what) in LIMITS.items()
        for level in ("soft", "hard")
    ),
]
ATTRIBUTES = {row.name: row for row in _ROWS}
# The attributes that a host or a host group can override, in the order in which the pages show them.
PER_HOST = {row.name: row for row in sorted(_ROWS[1:], key=lambda row: (GROUPS.index(row.group), row.name != "slots"))}
HOST_GROUP_ATTRIBUTES = {
    HOSTLIST: _ROWS[0]._replace(group="Members", help="The hosts and other host groups in this group.")
}


def attributes_of(path: str) -> dict[str, Attribute]:
    return HOST_GROUP_ATTRIBUTES if is_group(path) else ATTRIBUTES


def is_known(path: str, key: Key) -> bool:
    return key.attribute in attributes_of(path) and (key.target is None or key.attribute != HOSTLIST)


def closest_name(name: str, known: Iterable[str] = ATTRIBUTES) -> str:
    """Returns the known name that `name` is most likely a typo of, ignoring letter case, or "" if none is close."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    return next((by_lower_case[match] for match in get_close_matches(name[:100].lower(), by_lower_case, 1, 0.75)), "")


def format_suggestion(near: str) -> str:
    return f" Did you mean {near}?" if near else ""
