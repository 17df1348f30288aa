"""Writes the pages under docs/ that come from the tables: `python -m tests.docs.reference`."""

from itertools import groupby
from pathlib import Path

from queueconf.core.results.findings import Severity
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.codes import CODES
from queueconf.schedulers.yarn.releases import EVERY_VERSION
from queueconf.schedulers.yarn.resolve import unmodelled_properties
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.property_row import RM_PACKAGE
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.warn import tight_limits
from queueconf.schedulers.yarn.warn.common import postprocessing

DOCS = Path(__file__).parents[2] / "docs"
NOTICE = "<!-- `make reference` writes this page from the tables in queueconf/schedulers/yarn. -->"
PROPERTY_EXAMPLE = """```console
$ queueconf explain queueconf/schedulers/yarn/example root.default maximum-applications
root.default maximum-applications = 500  (derived: 10,000 scheduler-wide × 5% absolute capacity)
…
```"""
FINDING_EXAMPLE = """```console
$ queueconf check queueconf/schedulers/yarn/example
… warning [unread-key] YARN never reads user-limit-facter. The real name is user-limit-factor; …
…
YARN 3.4 would accept this: 0 errors, 1 warning.
```"""


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join("| " + " | ".join(map(cell, line)) + " |" for line in lines)


def cell(text):
    """Outside code, Markdown would take * for emphasis and <user> for a tag."""
    parts = text.replace("|", "\\|").split("`")
    parts[::2] = [part.replace("*", "\\*").replace("<", "&lt;") for part in parts[::2]]
    return "`".join(parts)


def shown(text):
    return "nobody" if text == " " else f"`{text.replace(RM_PACKAGE, '…')}`"


def default(row):
    if row.default is None:
        return "none" if row.lookup else ""
    return shown(row.default) + ("" if row.root_default is None else f"; {shown(row.root_default)} on root")


def kind(row):
    choices = ", ".join(map(shown, row.type.choices)) if row.type.names_class else ""
    return f"{choices}, or a class name" if choices else row.type.hint if row.lookup else ""


def versions(row):
    return "all" if set(row.versions) == set(EVERY_VERSION) else ", ".join(row.versions)


def queue_row(row):
    name = f"`{row.name}`" + " (per label)" * row.per_label
    return [name, kind(row), default(row), ", then ".join(row.lookup) or "derived", row.on, versions(row), row.help]


def global_row(row):
    return [f"`{row.name}`" + " (site only)" * row.site_only, kind(row), default(row), versions(row), row.help]


def by_group(rows, heads, cells):
    rows = list(rows)
    order = [row.group for row in rows]
    for group, members in groupby(sorted(rows, key=lambda row: order.index(row.group)), lambda row: row.group):
        yield f"### {group}"
        yield table(heads, map(cells, members))


def properties_page():
    global_heads = ["Name", "Type", "Default", "Versions", "Meaning"]
    yield "# YARN properties"
    yield NOTICE
    yield "To see how one of these properties gets its value on a queue:"
    yield PROPERTY_EXAMPLE
    yield f"In class names, `…` stands for `{RM_PACKAGE}`"
    yield "## Queue properties"
    yield (
        f"A queue's key is `{keys.PREFIX}PATH.NAME`, where PATH starts with `root`. A per-label property also\n"
        f"exists as `{keys.with_label('LABEL', 'NAME')}`. *Lookup* lists where YARN looks, in order, before it takes\n"
        "the default. A derived value has no key. For a dynamic queue, templates count as its own keys."
    )
    yield from by_group(PROPERTIES, ["Name", "Type", "Default", "Lookup", "Queues", "Versions", "Meaning"], queue_row)
    yield "## Scheduler-wide keys"
    yield f"The key is `{keys.PREFIX}NAME`, unless the name starts with `yarn.`."
    yield from by_group(
        (row for row in SCHEDULER_WIDE.values() if row.group != keys.SITE_FILE), global_heads, global_row
    )
    yield f"## Keys of {keys.SITE_FILE}"
    yield f"Those marked *site only* do not take effect from {keys.MAIN_FILE}."
    yield table(global_heads, (global_row(row) for row in SCHEDULER_WIDE.values() if row.group == keys.SITE_FILE))
    yield "## Other keys that Hadoop reads"
    yield "queueconf keeps and exports these, and never calls them unread, but does not resolve them."
    rows = [
        *((row, row.on) for row in unmodelled_properties.ON_QUEUES),
        *((row, "scheduler-wide") for row in unmodelled_properties.SCHEDULER_WIDE),
    ]
    yield table(["Name", "Set on", "Versions", "Meaning"], ([f"`{x.name}`", on, versions(x), x.help] for x, on in rows))


def codes(severity):
    rows = ([f"`{name}`", code.meaning] for name, code in CODES.items() if code.severity is severity)
    return table(["Code", "Meaning"], rows)


def findings_page():
    yield "# YARN findings"
    yield NOTICE
    yield "`queueconf check` prints each finding's code in brackets:"
    yield FINDING_EXAMPLE
    yield (
        "An error is something that the ResourceManager would refuse. A warning is something that it would accept,\n"
        "and someone would regret. A code is never renamed or given another meaning."
    )
    yield "## Errors"
    yield codes(Severity.ERROR)
    yield "## Warnings"
    yield codes(Severity.WARNING)
    yield "## Waivers"
    yield (
        "A waiver sets aside the warning that has its code, queue and key, and says why. It is kept in the spec. The\n"
        "warning is still listed, last and with the reason. An error cannot be waived."
    )
    yield (
        "```yaml\nwaivers:\n  - code: user-limit-strands\n    queue: root.adhoc\n"
        f"    key: {keys.queue_key('root.adhoc', tight_limits.FACTOR)}\n    reason: Dozens of analysts share it.\n```"
    )
    yield (
        f"More than {postprocessing.MOST_REPEATS} warnings with one cause become a single warning, "
        "with the first one's key and the queue above them\nall. "
        "Its fix and its waiver cover every one of them, for as long as that key stays first."
    )
    yield "## Fixes"
    yield (
        "A warning offers a fix where one is plainly right. A fix that YARN might refuse is tried first,\n"
        "and left out if it would add an error. In a very large file only the first few are tried, and the others are\n"
        f"offered once those are dealt with. No fix edits {keys.SITE_FILE}."
    )
    yield "## Thresholds"
    yield "Some warnings appear only once you supply the nodes or the site files."
    yield table(
        ["Code", "Appears when"],
        [
            [
                "`user-limit-strands`",
                "Guarantee × `user-limit-factor` × the users that `minimum-user-limit-percent` plans for (4 at 25) is "
                f"below {tight_limits.REACH_OF_OWN_MAXIMUM:.0%} of the leaf's maximum, or below "
                f"{tight_limits.REACH_OF_DEFAULT_MAXIMUM:.0%} if the leaf has no `maximum-capacity` of its own.",
            ],
            [
                "`tight-am-limit`",
                "The limit is less than two containers of the minimum allocation. It needs the nodes, unless the "
                "fraction is 0. Larger application masters reach the limit sooner.",
            ],
            [
                "`zero-guarantee`",
                "The queue has no capacity key, or an ancestor has nothing, or, given the nodes, a resource that the "
                "calculator counts rounds to 0. An explicit 0 on a leaf is taken as meant.",
            ],
            ["`capacity-above-maximum`", "As shares of the whole partition, not as the two percentages written."],
            ["`wrong-kind-of-queue`", "The value is not the default, and some leaf below goes without it."],
            ["`acls-off`", f"{keys.SITE_FILE} was given, and some queue's ACL is not `*`."],
        ],
    )
    yield "Stopped queues get no warning about zero guarantees or their limits."


def pages():
    made = {"yarn-properties.md": properties_page(), "yarn-findings.md": findings_page()}
    return {DOCS / name: "\n\n".join(blocks) + "\n" for name, blocks in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
