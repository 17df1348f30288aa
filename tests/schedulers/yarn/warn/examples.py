"""For each warning: files that get it, what it says, a near miss, and what its fix changes."""

import json

from tests.oracle.yarn.case import NODES, xml
from tests.schedulers.yarn.warn.support import BASE, Example

V1, V2 = "auto-create-child-queue.", "auto-queue-creation-v2."
ULF, AM = "user-limit-factor", "maximum-am-resource-percent"
SUBMIT, ADMINISTER = "acl_submit_applications", "acl_administer_queue"
GPU = "accessible-node-labels.gpu."
NESTED = {"root.batch.queues": "daily,weekly", "root.batch.daily.capacity": "50", "root.batch.weekly.capacity": "50"}
MANAGED = {f"root.batch.{V1}enabled": "true", "root.batch.leaf-queue-template.capacity": "10"}
FLEXIBLE = {f"root.batch.{V2}enabled": "true"}
TEMPLATE = f"root.batch.{V2}template."
SMALL = {"root.default.capacity": "90", "root.batch.capacity": "10"}
ABSOLUTE = {"root.default.capacity": "[memory=51200,vcores=4]"}
DOMINANT = {"resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"}
ACLS_ON = {"yarn.acl.enable": "true"}
WITH_GPU = NODES | {"gpu": {"memory-mb": 10240, "vcores": 10}}
ON_GPU = {f"root.batch.{GPU}capacity": "100"}
BY_USER = {"queue-mappings": "u:%user:root.batch.%user"}
NO_DEFAULT = {"root.queues": "batch", "root.batch.capacity": "100", "root.default.capacity": None}
DEFAULT_LABEL = "default-node-label-expression"
TWO_DEFAULTS = {"root.batch.queues": "default", "root.batch.default.capacity": "100"}


def rules(*entries):
    return {"mapping-rule-format": "json", "mapping-rule-json": json.dumps({"rules": entries})}


def rule(matches, policy="custom", **more):
    return {"type": "user", "matches": matches, "policy": policy, "customPlacement": "root.batch", **more}


def twice(first, second):
    """The second definition is on line 6."""
    again = xml({f"root.batch.{ULF}": second}).decode().splitlines()[1]
    return xml(BASE | {f"root.batch.{ULF}": first}).decode().replace("</configuration>", again + "</configuration>")


def renamed(name, code, wrong, right, says, text="3", beside=None):
    conf = (beside or {}) | {wrong: text}
    return Example(name, code, conf, says, {wrong: None, right: text}, fix={wrong: None, right: text})


# fmt: off
KEYS = [
    renamed("typo", "unread-key", "root.batch.user-limit-facter", f"root.batch.{ULF}", "root.batch has 1, not “3”"),
    renamed("underscores", "unread-key", "root.batch.User_Limit_Factor", f"root.batch.{ULF}", f"real name is {ULF}"),
    renamed("old name", "unread-key", "root.batch.acl_submit_jobs", f"root.batch.{SUBMIT}", SUBMIT, "*"),
    renamed("global typo", "unread-key", "maximum-aplications", "maximum-applications", "is maximum-applications",
            "99"),
    renamed("typo in a template", "unread-key", TEMPLATE + "user-limit-facter", TEMPLATE + ULF, ULF, beside=FLEXIBLE),
    renamed("typo in a template's name", "unread-key", f"root.batch.{V2}templte.{ULF}", TEMPLATE + ULF,
            "v2.template.", beside=FLEXIBLE),
    renamed("typo in a v1 template's name", "unread-key", f"root.batch.leaf-queue-templat.{ULF}",
            f"root.batch.leaf-queue-template.{ULF}", "leaf-queue-template.", beside=MANAGED),
    renamed("global key on root", "unread-key", "root.node-locality-delay", "node-locality-delay", "scheduler-wide"),
    Example("no such key", "unread-key", {"colour": "5"}, "never reads colour.", {f"root.batch.{ULF}": "${colour}",
            "colour": None, "/colour": "5"}, fix={"colour": None}),
    Example("queue's key made global", "unread-key", {"ordering-policy": "fair"}, "no queue gets “fair”",
            {"ordering-policy": None, "root.batch.ordering-policy": "fair"}),
    Example("a list of queues", "unread-key", NESTED | {"root.batch.queues": None, "root.batch.queus": "daily,weekly"},
            "Until then daily, weekly do not exist", {"root.batch.queus": None},
            fix={"root.batch.queus": None, "root.batch.queues": "daily,weekly"}),
    Example("wildcard without a template", "unread-key", {f"root.*.{ULF}": "2"}, "only before a v2 template",
            {f"root.*.{ULF}": None}),
    Example("option of no policy", "unread-key", {"root.batch.ordering-policy.depth": "2"}, "ordering-policy.depth",
            {"root.batch.ordering-policy": "com.example.Policy"}, fix={"root.batch.ordering-policy.depth": None}),
    Example("typo whose value is refused", "unread-key", {"root.batch.stat": "paused"}, "real name is state",
            {"root.batch.stat": None}),
    Example("typo beside the real key", "unread-key", {"root.batch.capacty": "40"}, "which is set to “50”",
            {"root.batch.capacty": None}),
    renamed("no root", "incomplete-path", f"batch.{AM}", f"root.batch.{AM}", "root.batch goes without", "0.5"),
    renamed("no parent", "incomplete-path", f"root.daily.{ULF}", f"root.batch.daily.{ULF}", "root.batch.daily goes",
            beside=NESTED),
    renamed("no prefix", "incomplete-path", f"/root.batch.{ULF}", f"root.batch.{ULF}", "start with yarn.scheduler"),
    renamed("wrong prefix", "incomplete-path", f"yarn.scheduler.capcity.root.batch.{ULF}", f"root.batch.{ULF}", "capc"),
    renamed("queue typo", "misspelt-queue", f"root.bacth.{ULF}", f"root.batch.{ULF}", "no queue root.bacth"),
    renamed("queue in capitals", "misspelt-queue", f"root.Batch.{ULF}", f"root.batch.{ULF}", "no queue root.Batch"),
    Example("unlisted", "unlisted-queue", {"root.batch.old.capacity": "2w", "root.batch.old.x.state": "RUNNING"},
            "root.batch.old is not in root.batch.queues, so it does not exist: YARN never reads its capacity, x.state",
            FLEXIBLE, fix={"root.batch.old.capacity": None, "root.batch.old.x.state": None}),
    Example("too deep to be created", "unlisted-queue", FLEXIBLE | {"root.batch.a.b.c.priority": "1"}, "root.batch.a",
            {f"root.batch.{V2}maximum-queue-depth": "3"}, fix={"root.batch.a.b.c.priority": None}),
    Example("leaf's key on a parent", "wrong-kind-of-queue",
            NESTED | {f"root.batch.{ULF}": "4", f"root.batch.weekly.{ULF}": "2"},
            "leaves out root.batch.daily. It has 1",
            {f"root.batch.{ULF}": "1.0"}, fix={f"root.batch.{ULF}": None, f"root.batch.daily.{ULF}": "4"}),
    Example("parent's key on a leaf", "wrong-kind-of-queue", {"root.batch.allow-zero-capacity-sum": "true"},
            "only on parents", NESTED, fix={"root.batch.allow-zero-capacity-sum": None}),
    Example("newer global", "not-in-this-version", {ULF: "2"}, "Hadoop 3.3 does not have a scheduler-wide",
            unless_options={"version": "3.4"}, options={"version": "3.3"}),
    Example("v2 template", "not-in-this-version", {TEMPLATE + "capacity": "2w"}, "It is read by 3.4 and 3.5",
            unless_options={"version": "3.5"}, options={"version": "3.3"}),
    Example("site key", "site-only-key", {"yarn.acl.enable": "true"}, "uses false, not “true”",
            unless_options={"site": {"yarn.acl.enable": "true"}}, options={"site": {}}),
]

VALUES = [
    Example("duplicate", "losing-duplicate", twice("4", "2"), "“4” in line 5 of capacity-scheduler.xml",
            twice("2.0", "2")),
    Example("duplicate in the site", "losing-duplicate", {ULF: "2"}, "“4” in yarn-site.xml", {ULF: "4"},
            options={"site": {ULF: "4"}}),
    Example("yes", "not-a-boolean", {"root.batch.disable_preemption": "yes"}, "“yes”",
            {"root.batch.disable_preemption": " TRUE "}, fix={"root.batch.disable_preemption": "true"}),
    Example("unmodelled switch", "not-a-boolean", {"schedule-asynchronously.enable": "maybe"}, "as if it were not set",
            {"schedule-asynchronously.enable": "${env.ASYNC}"}),
    Example("site switch", "not-a-boolean", {}, "yarn.acl.enable is “1”", options={"site": {"yarn.acl.enable": "1"}},
            unless_options={"site": {"yarn.acl.enable": "true"}}),
    Example("no-break space", "invisible-character", {f"root.batch.{SUBMIT}": "u1\u00a0g1"}, "U+00A0",
            {f"root.batch.{SUBMIT}": "u1 g1"}, fix={f"root.batch.{SUBMIT}": "u1 g1"}),
    Example("GB", "voided-capacity", ABSOLUTE | {"root.batch.capacity": "[memory=10GB,vcores=2]"},
            "root.batch is guaranteed no memory", {"root.batch.capacity": "[memory=0,vcores=0]"},
            fix={"root.batch.capacity": "[memory=10Gi,vcores=2]"}),
    Example("vector", "voided-capacity", {"root.batch.maximum-capacity": "[memory=60%,vcores=60%]"},
            "may grow as far as its parent", {"legacy-queue-mode.enabled": "false"}),
    Example("no cores", "zero-allocation", {"root.batch.maximum-allocation": "memory-mb=4096"}, "leaves vcores at 0",
            {"root.batch.maximum-allocation": "memory-mb=4096,vcores=1"},
            fix={"root.batch.maximum-allocation": None, "root.batch.maximum-allocation-mb": "4096"}),
    Example("bytes", "zero-allocation", {"root.batch.maximum-allocation": "memory=4096,vcores=1"}, "number is bytes",
            {"root.batch.maximum-allocation": "memory=4G,vcores=1"}),
    Example("older key", "zero-allocation", {"root.batch.maximum-allocation-mb": "0"}, "every job is rejected",
            {"root.batch.maximum-allocation-mb": "-1"}),
]

ACCESS = [
    Example("off", "acls-off", {f"root.batch.{SUBMIT}": "u1"}, "in root.batch", options={"site": {}},
            unless_options={"site": None}),
    Example("everyone is an admin", "admin-acl-open", {f"root.batch.{SUBMIT}": "u1"}, "anyone can kill any job",
            options={"site": ACLS_ON}, unless_options={"site": ACLS_ON | {"yarn.admin.acl": "yarn ops"}}),
    Example("root is open", "acl-restricts-nobody", {f"root.batch.{SUBMIT}": "u1"}, "anyone can submit to root.batch",
            {f"root.{SUBMIT}": " ", f"root.{ADMINISTER}": " ops"},
            fix={f"root.{SUBMIT}": " ", f"root.{ADMINISTER}": " ", f"root.default.{SUBMIT}": "*"}),
    Example("administer is open", "acl-restricts-nobody", {f"root.{SUBMIT}": "u1"}, f"everyone in by {ADMINISTER}",
            {f"root.{ADMINISTER}": "u1"}, fix={f"root.{ADMINISTER}": " "}),
    Example("anyone kills", "acl-restricts-nobody", {f"root.batch.{ADMINISTER}": "u1"},
            "kill anyone's jobs in root.batch",
            {f"root.{ADMINISTER}": "u1"}, fix={f"root.{ADMINISTER}": " "}),
    Example("template's ACL", "acl-restricts-nobody", FLEXIBLE | {TEMPLATE + SUBMIT: "u1"}, "created under root.batch",
            {TEMPLATE + SUBMIT: "*"}),
]

SHARES = [
    Example("forgotten", "zero-guarantee", {"root.queues": "default,batch,new"}, "root.new has no capacity key",
            {"root.new.capacity": "0"}),
    Example("share of nothing", "zero-guarantee", NESTED | {"root.default.capacity": "1w", "root.batch.capacity": "0w"},
            "root.batch.daily, root.batch.weekly are guaranteed 0", {"root.batch.capacity": "1w"}),
    Example("no whole core", "zero-guarantee",
            DOMINANT | {"root.default.capacity": "99.5", "root.batch.capacity": "0.5"},
            "100 GiB, 100 vcores comes to 0 vcores", unless_options={"nodes": {}}),
    Example("above maximum", "capacity-above-maximum", {"root.batch.maximum-capacity": "20"},
            "given 50 GiB (50% of the cluster), but its maximum is 20 GiB", {"root.batch.maximum-capacity": "50"},
            fix={"root.batch.maximum-capacity": "50"}),
    Example("above as a share", "capacity-above-maximum", NESTED | {"root.batch.daily.maximum-capacity": "20"},
            "given 25% of the cluster", {"root.batch.daily.maximum-capacity": "30"},
            fix={"root.batch.daily.maximum-capacity": "25"}, options={"nodes": {}}),
    Example("cut to its maximum", "capacity-above-maximum",
            {"legacy-queue-mode.enabled": "false", "root.batch.maximum-capacity": "20"}, "given 50 GiB",
            {"root.batch.maximum-capacity": "50"}, fix={"root.batch.maximum-capacity": "50"}),
    Example("no access", "label-not-accessible",
            {f"root.batch.{GPU}capacity": "100", "root.batch.accessible-node-labels": "ssd"},
            "100% of the label gpu, but its jobs cannot ask for it: its labels are ssd",
            {"root.batch.accessible-node-labels": None}, fix={"root.batch.accessible-node-labels": "ssd,gpu"}),
    Example("ancestor has none", "label-share-zeroed",
            NESTED | {f"root.default.{GPU}capacity": "100", f"root.batch.daily.{GPU}capacity": "100"},
            "No job that asks for gpu can run in root.batch.daily: root.batch has no capacity key for the label gpu",
            {f"root.default.{GPU}capacity": "50", f"root.batch.{GPU}capacity": "50"}),
    Example("ancestor has 0", "label-share-zeroed",
            NESTED | {f"root.default.{GPU}capacity": "1w", f"root.batch.{GPU}capacity": "0w",
                      "root.default.capacity": "1w", "root.batch.capacity": "1w",
                      f"root.batch.daily.{GPU}capacity": "100"},
            "root.batch.daily is guaranteed 0 on the label gpu", {f"root.batch.{GPU}capacity": "1w"}),
    Example("root has none", "label-share-zeroed", ON_GPU, "root has no capacity key for the label gpu",
            options={"version": "3.3", "nodes": WITH_GPU}, unless_options={"version": "3.4"},
            fix={f"root.{GPU}capacity": "100"}),
    Example("root has none, on any nodes", "label-share-zeroed", ON_GPU, "No job that asks for gpu can run",
            {f"root.{GPU}capacity": "100"}, options={"version": "3.3", "nodes": {}},
            fix={f"root.{GPU}capacity": "100"}),
    Example("a fraction as the maximum", "capacity-above-maximum", {"root.batch.maximum-capacity": "0.8"},
            "so 0.8 is 0.8%", {"root.batch.maximum-capacity": "80"}, fix={"root.batch.maximum-capacity": "80"}),
    Example("a slip on the nodes", "unused-label", {"root.batch.accessible-node-labels.gpus.capacity": "100"},
            "no queue has capacity on it, so no job that asks for it can run. Did you mean gpus?", ON_GPU,
            options={"nodes": WITH_GPU}),
]

LIMITS = [
    Example("no capacity", "zero-applications", {"root.default.capacity": "100", "root.batch.capacity": "0"},
            "its application limit comes to 0 (10,000 scheduler-wide × 0%", {"root.batch.state": "STOPPED"},
            fix={"root.batch.maximum-applications": "100"}),
    Example("for each user", "zero-applications",
            {"root.batch.maximum-applications": "5", "root.batch.minimum-user-limit-percent": "10"},
            "each user's application limit comes to 0 (5 × 10%", {"root.batch.maximum-applications": "10"}),
    Example("unlimited before it existed", "zero-applications", {f"root.batch.{ULF}": "-1"}, "comes to -5000",
            options={"version": "3.3"}, unless_options={"version": "3.4"}),
    Example("one master", "tight-am-limit", {f"root.batch.{AM}": "0.01"},
            "root.batch runs one application at a time, while the rest wait: application masters may use 1 GiB",
            unless_options={"nodes": {}}, fix={f"root.batch.{AM}": "0.04"}, options={"site": {}}),
    Example("one master, perhaps", "tight-am-limit", {f"root.batch.{AM}": "0.01"},
            "wait, if yarn-site.xml leaves the minimum allocation at Hadoop's default: application masters",
            unless_options={"site": {"yarn.scheduler.minimum-allocation-mb": "256"}},
            fix={f"root.batch.{AM}": "0.04"}),
    Example("one master each", "tight-am-limit", SMALL, "Each user of root.batch", {f"root.batch.{ULF}": "2"},
            fix={f"root.batch.{AM}": "0.2"}, options={"nodes": NODES}),
    Example("no masters", "tight-am-limit", {f"root.batch.{AM}": "0"}, f"its {AM} is 0",
            {"root.batch.max-parallel-apps": "1"}, options={"nodes": {}}),
    Example("default maximum", "user-limit-strands", SMALL,
            "100 GiB (100% of the cluster), but one user stops at 10 GiB", {f"root.batch.{ULF}": "2.5"},
            fix={f"root.batch.{ULF}": "10"}),
    Example("own maximum", "user-limit-strands", SMALL | {"root.batch.maximum-capacity": "30"}, "takes 3 users",
            {"root.batch.minimum-user-limit-percent": "50"}, fix={f"root.batch.{ULF}": "3"}),
    Example("amounts", "user-limit-strands", ABSOLUTE | {"root.batch.capacity": "[memory=10240,vcores=1]"},
            "stops at 10 GiB", unless_options={"nodes": {}}, fix={f"root.batch.{ULF}": "10"}),
]

DEAD_ENDS = [
    Example("closed by its limit", "zero-applications", {"root.batch.maximum-applications": "0"},
            "root.batch rejects every job: its application limit is 0.", {"root.batch.state": "STOPPED"}),
    Example("no limit for the cluster", "zero-applications", {"maximum-applications": "-1"},
            "the cluster's application limit is -1. Likewise for root.batch.", {"maximum-applications": "100"}),
    Example("under an empty parent", "zero-applications",
            FLEXIBLE | {"root.default.capacity": "100", "root.batch.capacity": "0"},
            "root.batch.<leaf> rejects every job", SMALL,
            fix={f"root.batch.{V2}leaf-template.maximum-applications": "100"}, options={"nodes": {}}),
    Example("no weight", "zero-applications", FLEXIBLE | {TEMPLATE + "capacity": "0w"}, "comes to 0",
            {TEMPLATE + "capacity": "1w"}, fix={f"root.batch.{V2}leaf-template.maximum-applications": "100"}),
    Example("closed by its template", "zero-applications", FLEXIBLE | {TEMPLATE + "maximum-applications": "0"},
            "its application limit is 0", {TEMPLATE + "state": "STOPPED"}),
    Example("a level down", "zero-applications", FLEXIBLE | {f"root.batch.{V2}parent-template.capacity": "0w"},
            "root.batch.<parent>.<leaf> rejects", {f"root.batch.{V2}parent-template.capacity": "1w"},
            fix={f"root.batch.*.{V2}leaf-template.maximum-applications": "100"}),
    Example("one that keys name", "zero-applications", FLEXIBLE | {"root.batch.zed.capacity": "0w"},
            "root.batch.zed rejects", {"root.batch.zed.capacity": "2w"},
            fix={"root.batch.zed.maximum-applications": "100"}),
    Example("a v1 leaf", "zero-applications", MANAGED | BY_USER | {"root.batch.leaf-queue-template.capacity": "0"},
            "root.batch.<leaf> rejects", options={"version": "3.3"}, unless_options={"version": "3.4"},
            fix={"root.batch.leaf-queue-template.maximum-applications": "100"}),
    Example("no rule for a v1 leaf", "runs-nothing", MANAGED, "only a placement rule can send", BY_USER),
    Example("no maximum", "runs-nothing", {"root.batch.maximum-capacity": "0"},
            "No job can run in root.batch: root.batch may use none of the default partition.",
            {"root.batch.maximum-capacity": "50"}, options={"nodes": {}}),
    Example("less than a container", "runs-nothing", NESTED | {"root.batch.maximum-capacity": "0.5"},
            "at Hadoop's default: root.batch may use only 511 MiB of the default partition, and the container "
            "needs 1 GiB. Likewise for root.batch.weekly.",
            unless_options={"site": {"yarn.scheduler.minimum-allocation-mb": "256"}}),
    Example("only on its label", "runs-nothing", ON_GPU | {"root.batch.maximum-capacity": "0"},
            "No job that names no label can run", {f"root.batch.{DEFAULT_LABEL}": "gpu"},
            options={"nodes": WITH_GPU}, fix={f"root.batch.{DEFAULT_LABEL}": "gpu"}),
    Example("nothing on its default label", "runs-nothing",
            {f"root.default.{GPU}capacity": "100", f"root.batch.{DEFAULT_LABEL}": "gpu"},
            "root.batch has no capacity key for the label gpu", {f"root.batch.{GPU}capacity": "0"},
            options={"nodes": WITH_GPU}),
    Example("a default label that no node has", "runs-nothing", ON_GPU | {f"root.batch.{DEFAULT_LABEL}": "gpus"},
            "the cluster has no such label", {f"root.batch.{DEFAULT_LABEL}": "gpu"}, options={"nodes": WITH_GPU}),
    Example("labels are off", "runs-nothing", ON_GPU | {f"root.batch.{DEFAULT_LABEL}": "gpu"}, "node labels are off",
            options={"site": {}}, unless_options={"site": None, "nodes": {}}),
    Example("-1 for no limit", "runs-nothing", NESTED | {"root.batch.max-parallel-apps": "-1"},
            "root.batch.max-parallel-apps is -1, so each waits for ever", {"root.batch.max-parallel-apps": "1"},
            fix={"root.batch.max-parallel-apps": None}),
    Example("none at once in a template", "runs-nothing", FLEXIBLE | {TEMPLATE + "max-parallel-apps": "0"},
            "No job can run in root.batch.<leaf>", {TEMPLATE + "max-parallel-apps": "2"}),
    Example("none for any user", "runs-nothing", {"user.max-parallel-apps": "0"}, "user.max-parallel-apps is 0",
            {"user.u1.max-parallel-apps": "2"}),
    Example("nobody may submit", "runs-nothing",
            {f"root.{SUBMIT}": " ", f"root.{ADMINISTER}": " ", f"root.default.{SUBMIT}": "*"},
            "No job can run in root.batch: no ACL", options={"site": ACLS_ON},
            unless_options={"site": ACLS_ON | {"yarn.authorization-provider": "org.example.Authorizer"}}),
]

TEMPLATES = [
    Example("creation is off", "template-matches-nothing", {TEMPLATE + "capacity": "2w"}, "enabled is not true",
            FLEXIBLE),
    Example("star in the middle", "template-matches-nothing", FLEXIBLE | {f"root.*.x.{V2}template.priority": "1"},
            "at the end of a path", {f"root.*.x.{V2}template.priority": None, f"root.*.*.{V2}template.priority": "1"}),
    Example("too deep", "template-matches-nothing", FLEXIBLE | {f"root.batch.*.{V2}parent-template.priority": "1"},
            "room only for leaves", {f"root.batch.{V2}maximum-queue-depth": "3"}),
    Example("nested", "template-matches-nothing",
            FLEXIBLE | {f"root.batch.{V2}parent-template.{V2}template.priority": "1"},
            "inside another", {f"root.batch.{V2}parent-template.{V2}template.priority": None}),
    renamed("v1 template on a v2 parent", "template-matches-nothing", f"root.batch.leaf-queue-template.{ULF}",
            f"root.batch.{V2}leaf-template.{ULF}", "the v2 way", beside=FLEXIBLE),
    renamed("v2 template on a v1 parent", "template-matches-nothing", TEMPLATE + ULF,
            f"root.batch.leaf-queue-template.{ULF}", "the v1 way", beside=MANAGED),
    Example("beaten by a wildcard", "template-always-loses",
            FLEXIBLE | {TEMPLATE + ULF: "2", f"root.*.{V2}leaf-template.{ULF}": "5"},
            "the leaf-template on root.*, with “5”, comes first", {f"root.*.{V2}leaf-template.{ULF}": None},
            fix={TEMPLATE + ULF: None}),
    Example("leaf's key for parents", "template-always-loses",
            FLEXIBLE | {f"root.batch.{V2}parent-template.{ULF}": "2"},
            "only on leaves", {f"root.batch.{V2}parent-template.{ULF}": None, TEMPLATE + ULF: "2"}),
]

CREATIONS = [
    Example("percentages beside it", "creation-fails", NESTED | FLEXIBLE, "can only join weights",
            {"legacy-queue-mode.enabled": "false"},
            fix={"root.batch.daily.capacity": "50w", "root.batch.weekly.capacity": "50w"}),
    Example("no room", "creation-fails", FLEXIBLE | {f"root.batch.{V2}max-queues": "0"}, "allows 0 children",
            {f"root.batch.{V2}max-queues": "1", TEMPLATE + "priority": "1"}),
    Example("label", "creation-fails",
            FLEXIBLE | {"root.batch.accessible-node-labels": "gpu", TEMPLATE + "accessible-node-labels": "ssd"},
            "may use ssd", {TEMPLATE + "accessible-node-labels": "gpu"}),
    Example("bad number", "creation-crashes", FLEXIBLE | {TEMPLATE + ULF: "many"},
            "brings the ResourceManager down, for every user. “many” is not a number", {TEMPLATE + ULF: "${env.ULF}"}),
    Example("percentage in a template", "creation-crashes", FLEXIBLE | {TEMPLATE + "capacity": "50"}, "mix",
            {TEMPLATE + "capacity": "50w"}),
    Example("a level down", "creation-crashes", FLEXIBLE | {f"root.batch.*.{V2}template.state": "paused"},
            "root.batch.<parent>.<leaf>", {f"root.batch.*.{V2}template.state": "STOPPED"}),
    Example("large containers", "creation-crashes",
            MANAGED | {"root.batch.leaf-queue-template.maximum-allocation-mb": "9000"},
            "above the cluster's 8 GiB", options={"site": {}}, unless_options={"site": None}),
]

PLACEMENT = [
    Example("format not chosen", "unused-rules", rules(rule("u1")) | {"mapping-rule-format": None}, "is legacy",
            {"mapping-rule-format": "json"}, fix={"mapping-rule-format": "json"}),
    Example("both formats", "unused-rules", rules(rule("u1")) | {"queue-mappings": "u:u2:batch"}, "in queue-mappings",
            {"queue-mappings": " "}),
    Example("class not listed", "unused-rules", {"yarn.scheduler.queue-placement-rules.app-name": "report:batch"},
            "does not list app-name", options={"version": "3.3", "site": {}}, unless_options={"site": None}),
    Example("anyone first", "unreachable-rule", {"queue-mappings": "u:%user:default,u:u1:batch,g:ops:batch"},
            "“Rule 2: user u1 → batch” never runs", {"queue-mappings": "u:u2:default,u:u1:batch"},
            fix={"queue-mappings": "u:u1:batch,g:ops:batch,u:%user:default"}),
    Example("same user", "unreachable-rule", rules(rule("u1"), rule("u1", "reject")),
            "“Rule 1: user u1 → root.batch”",
            rules(rule("u1", "user"), rule("u1", "reject"))),
    Example("no such leaf", "no-default-queue", NO_DEFAULT, "of its own: there is no queue default",
            {"queue-mappings": "u:%user:batch"}),
    Example("stopped", "no-default-queue", {"root.default.state": "STOPPED"}, "root.default is stopped",
            {"queue-mappings": "u:%user:batch"}),
    Example("rules for some", "no-default-queue", NO_DEFAULT | rules(rule("u1")), "and matches no rule",
            rules(rule("u1"), rule("*", "reject"))),
    Example("two defaults", "ambiguous-name", TWO_DEFAULTS, "default could be root.default or root.batch.default",
            {"queue-mappings": "u:%user:root.default"}),
    Example("by user name", "ambiguous-name", TWO_DEFAULTS | {"queue-mappings": "u:%user:%user"},
            "for the user default",
            {"queue-mappings": "u:%user:root.batch.%user"}),
]

UNKNOWNS = [
    Example("rules file", "not-supplied", {"mapping-rule-format": "json", "mapping-rule-json-file": "/etc/rules.json"},
            "/etc/rules.json", {"mapping-rule-json-file": None}),
    Example("own class", "not-modelled", {"root.batch.ordering-policy": "com.example.Policy"}, "com.example.Policy",
            {"root.batch.ordering-policy": "fair"}),
]
# fmt: on

EXAMPLES = [*KEYS, *VALUES, *ACCESS, *SHARES, *LIMITS, *DEAD_ENDS, *TEMPLATES, *CREATIONS, *PLACEMENT, *UNKNOWNS]
