"""Values that parse and cannot be what was meant, each beside a value that is as odd and may well be meant."""

from tests.schedulers.yarn.warn.examples import (
    ABSOLUTE,
    ACLS_ON,
    AM,
    DOMINANT,
    FLEXIBLE,
    GPU,
    MANAGED,
    ON_GPU,
    SUBMIT,
    TEMPLATE,
    V2,
    rule,
    rules,
)
from tests.schedulers.yarn.warn.support import Example

UNIT, SEPARATOR, PLACEHOLDER = "mistaken-unit", "mistaken-separator", "mistaken-placeholder"
PLAN = {"root.batch.reservable": "true"}
ACL, LABELS, MAPPINGS = f"root.batch.{SUBMIT}", "root.batch.accessible-node-labels", "queue-mappings"
LIFETIME, LARGEST = "root.batch.maximum-application-lifetime", "root.batch.maximum-allocation"
WHITELIST = "yarn.resourcemanager.application-tag-based-placement.username.whitelist"
LARGE_CONTAINERS = {"site": {"yarn.scheduler.maximum-allocation-mb": "2147483647"}}


def mistyped(code, key, text, says, *, sound, fix=None, beside=None, options=None):
    conf, name = (beside or {}) | {key: text}, f"{key.rpartition('.')[2]}={text[:60]!r}"
    return Example(name, code, conf, says, {key: sound}, fix=fix and {key: fix}, options=options or {})


def in_site(code, key, text, says, *, sound):
    sites = [{"site": ACLS_ON | {key: each}} for each in (text, sound)]
    return Example(key, code, {}, says, options=sites[0], unless_options=sites[1])


def in_json(code, wrong, says, *, sound, fix=None):
    beside = rules() | (FLEXIBLE if wrong["customPlacement"] != "root.batch" else {})
    texts = [each and rules(each)["mapping-rule-json"] for each in (wrong, sound, fix)]
    return mistyped(code, "mapping-rule-json", texts[0], says, sound=texts[1], fix=texts[2], beside=beside)


def disk_in(unit):
    return {"site": {"yarn.resource-types": "disk", "yarn.resource-types.disk.units": unit}}


def to(target):
    return rule("u1", customPlacement=target)


# fmt: off
MISTYPED = [
    mistyped(UNIT, AM, "50", "a fraction from 0 to 1, so this is 5,000%", sound="1", fix="0.5"),
    mistyped(UNIT, f"root.batch.{GPU}{AM}", "12.5", "1,250%", sound="0.125", fix="0.125", beside=ON_GPU),
    mistyped(UNIT, TEMPLATE + AM, "1.5", "150%", sound="1.0", beside=FLEXIBLE),
    mistyped(UNIT, "root.batch.minimum-user-limit-percent", "0.25", "this is 0.25%", sound="1", fix="25"),
    mistyped(UNIT, "root.batch.average-capacity", "1", "this is 1%", sound="2", fix="100", beside=PLAN),
    mistyped(UNIT, "root.batch.reservation-window", "86400", "milliseconds, so this is about 1 minute, not 1 day",
             sound="3600000", fix="86400000", beside=PLAN),
    mistyped(UNIT, LIFETIME, "86400000", "1,000 days, not 1 day", sound="31536000", fix="86400"),
    mistyped(UNIT, LIFETIME, "24", "killed after 24 seconds", sound="-1"),
    mistyped(UNIT, f"{V2}queue-expiration-time", "300000", "not 5 minutes", sound="604800", fix="300"),
    mistyped(UNIT, "queue.auto.refresh.monitoring-interval", "5", "not 5 seconds", sound="500", fix="5000"),
    mistyped(UNIT, LARGEST + "-mb", "8", "no container may have more than 8 MiB", sound="512", fix="8192"),
    mistyped(UNIT, LARGEST + "-mb", "1073741824", "MiB, not bytes", sound="2147483647", fix="1024",
             options=LARGE_CONTAINERS),
    mistyped(UNIT, LARGEST, "vcores=2,memory-mb=4", "its memory as MiB", sound="vcores=2,memory-mb=4G",
             fix="vcores=2,memory-mb=4096"),
    mistyped(UNIT, "root.batch.capacity", "[memory=40,vcores=8]", "this is 40 MiB", sound="[memory=40Gi,vcores=8]",
             fix="[memory=40960,vcores=8]", beside=ABSOLUTE),
    mistyped(UNIT, "root.batch.capacity", "[memory=42949672960,vcores=8]", "not bytes",
             sound="[memory=1073741824,vcores=8]", fix="[memory=40960,vcores=8]", beside=ABSOLUTE),
    mistyped(UNIT, "root.batch.capacity", "[memory=4096,vcores=2k]", "reads vcores=2k as 0",
             sound="[memory=4Gi,vcores=2]", beside=ABSOLUTE),
    Example("a unit on a resource of the site's", UNIT, DOMINANT | {LARGEST: "memory-mb=4096,vcores=1,disk=10G"},
            "reads disk=10G as 10 Mi", options=disk_in("Mi"), unless_options=disk_in("G")),
    in_site(UNIT, "yarn.scheduler.maximum-allocation-mb", "1073741824", "not bytes", sound="1048576"),
    Example("fractions of the parent", UNIT,
            {"legacy-queue-mode.enabled": "false", "root.default.capacity": "0.7", "root.batch.capacity": "0.3"},
            "add up to 1", {"root.default.capacity": "1w"},
            fix={"root.default.capacity": "70", "root.batch.capacity": "30"}),

    mistyped(SEPARATOR, ACL, "alice, bob, carol", "reads the rest as the groups bob, carol", sound="alice ops, dev",
             fix="alice,bob,carol"),
    mistyped(SEPARATOR, ACL, "alice;bob ops", "takes “alice;bob” as one name", sound="alice, ", fix="alice,bob ops"),
    mistyped(SEPARATOR, ACL, "alice bob carol", "takes “bob carol” as one group", sound="alice Domain Users"),
    mistyped(SEPARATOR, ACL, " ops dev", "as one group", sound=" domain users"),
    mistyped(SEPARATOR, ACL, "alice\tops", "as one name", sound="alice ops\n"),
    mistyped(SEPARATOR, ACL, "\n  alice\n", "reads group alice and no user", sound="\n  *\n"),
    mistyped(SEPARATOR, ACL, "user:alice group:ops", "prefix and all", sound="users groups"),
    mistyped(SEPARATOR, ACL, '" "', "keeps quotes", sound="o'brien", fix=" "),
    mistyped(SEPARATOR, ACL, "['alice', 'bob']", "keeps quotes and brackets", sound="alice@EXAMPLE.COM"),
    mistyped(SEPARATOR, LABELS, "gpu ssd", "takes “gpu ssd” as one name", sound="gpu, ssd", fix="gpu,ssd"),
    mistyped(SEPARATOR, LABELS, "gpu;ssd", "only at commas", sound=" ", fix="gpu,ssd"),
    in_site(SEPARATOR, "yarn.admin.acl", "yarn, hdfs", "the group hdfs", sound="yarn,hdfs"),
    in_site(SEPARATOR, WHITELIST, "hive, livy", "takes “ livy” as one name", sound="hive,livy"),
    in_site(SEPARATOR, "yarn.resourcemanager.ha.rm-ids", "rm1 rm2", "as one name", sound="rm1, rm2"),
    mistyped(SEPARATOR, "root.batch.queues", "daily;weekly", "takes “daily;weekly” as one queue", sound="daily,weekly",
             fix="daily,weekly", beside={"legacy-queue-mode.enabled": "false", "root.batch.daily.capacity": "1w"}),
    mistyped(SEPARATOR, MAPPINGS, "u:alice bob:batch", "takes one name", sound="g:Domain Users:batch"),
    in_json(SEPARATOR, rule("alice,bob"), "only the user whose name is exactly “alice,bob”",
            sound=rule("Report, daily", type="application")),
    in_json(SEPARATOR, rule("ops,dev", type="group"), "Give each group", sound=rule("CN=ops,OU=it", type="group")),
    in_json(SEPARATOR, to("root.batch.a/b"), "dots", sound=to("root.batch.a.b")),

    in_json(PLACEHOLDER, to("root.batch.%group"), "Did you mean %primary_group?",
            sound=to("root.batch.%secondary_group"), fix=to("root.batch.%primary_group")),
    *(in_json(PLACEHOLDER, to(f"root.batch.{mark}"), f"does not fill in {mark}", sound=to("root.batch.${env.SITE:-x}"),
              fix=to("root.batch.%user")) for mark in ("{user}", "${user}", "$USER", "<user>", "%username", "%User")),
    in_json(PLACEHOLDER, to("root.batch.u_%user"), "only as a whole part", sound=to("root.batch.u.%user")),
    in_json(PLACEHOLDER, rule("etl_*"), "no wildcard", sound=rule("*")),
    in_json(PLACEHOLDER, rule("*", type="application"), "has %application",
            sound=rule("%application", type="application")),
    mistyped(PLACEHOLDER, MAPPINGS, "u:*:batch", "A rule for anyone has %user", sound="u:%user:batch"),
    mistyped(PLACEHOLDER, MAPPINGS, "g:%group:batch", "does not fill in %group", sound="u:host$:batch"),
    mistyped(PLACEHOLDER, MAPPINGS, "u:u1:batch.%user", "Hadoop 3.3 does not fill in %user", sound="g:g1:batch.%user",
             beside=MANAGED, options={"version": "3.3"}),
    mistyped(PLACEHOLDER, TEMPLATE + SUBMIT, "%user", "not even in a template", sound="${env.OWNER}", beside=FLEXIBLE),
    mistyped(PLACEHOLDER, ACL, "alice,*", "only when it stands alone", sound="alice *"),
    mistyped(PLACEHOLDER, ACL, "{{ etl_users }}", "Nothing fills in {{ etl_users }}", sound="etl$"),
    mistyped(PLACEHOLDER, LABELS, "<%= @labels %>", "letter for letter", sound="*"),
]
# fmt: on
