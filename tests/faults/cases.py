"""Input past a limit, input that multiplies, and input just inside the limits."""

import gzip
import io
import json
import lzma
import struct
import zipfile
import zlib
from collections.abc import Callable
from typing import NamedTuple

from queueconf.core.text.inputs import MAX_DEPTH, MAX_FILE_BYTES, MAX_QUEUES
from tests.oracle.gridengine.texts import SUGGESTED

PREFIX = "yarn.scheduler.capacity."
IMPORT = (
    "/import/",
    "uploads",
    {"name": "beta", "fragment": "as-is", "nodes-TOTAL_FORMS": 0, "nodes-INITIAL_FORMS": 0},
)
PILLAR = {"command": ("pillar", "{}", "--keep-all", "--minion", "a" * 40), "page": None}
EXAMPLE = "queueconf/schedulers/yarn/example"
JOBS = {"command": ("simulate", EXAMPLE, "--submissions", "{}"), "page": None}


class Case(NamedTuple):
    file: str
    make: Callable[[], str | bytes]
    # Words of the refusal. None for input that must be read.
    refusal: str | None
    is_slow: bool = False
    command: tuple[str, ...] | None = ("check", "{}")
    # The address, the file's field and the other fields.
    page: tuple[str, str, dict] | None = IMPORT

    def data(self):
        made = self.make()
        return made.encode() if isinstance(made, str) else made


def filled(start, piece, end=""):
    """As large as a file may be."""
    return start + piece * ((MAX_FILE_BYTES - len(start) - len(end)) // len(piece)) + end


def names(count, form="q{}", between=","):
    return between.join(map(form.format, range(count)))


def xml(keys):
    line = "  <property>\n    <name>{}</name>\n    <value>{}</value>\n  </property>\n"
    return f"<configuration>\n{''.join(line.format(PREFIX + key, text) for key, text in keys.items())}</configuration>"


def wide(count, **each):
    own = {f"root.q{n}.{key}": text for n in range(count) for key, text in ({"capacity": "1w"} | each).items()}
    return {"root.queues": names(count)} | own


def deep(levels):
    paths = ["root" + ".q" * level for level in range(levels)]
    return {f"{path}.queues": "q" for path in paths[:-1]} | {f"{path}.capacity": "100" for path in paths[1:]}


def bushy(parents, children, **each):
    keys = wide(parents, queues=names(children))
    paths = (f"root.q{parent}.q{child}" for parent in range(parents) for child in range(children))
    return keys | {f"{path}.{key}": text for path in paths for key, text in ({"capacity": "1w"} | each).items()}


def spec(scheduler="yarn", version="3.4", **fields):
    return json.dumps({"format": 1, "scheduler": scheduler, "version": version, "queues": {}} | fields)


def queue(name, **values):
    return "".join(f"{key} {text}\n" for key, text in ({"qname": name} | SUGGESTED | values).items())


def group(name, members):
    return f"group_name @{name}\nhostlist {members}\n"


def nested_groups(levels):
    chain = "".join(group(f"g{n}", f"h{n} @g{n + 1}") for n in range(levels - 1))
    return queue("q", hostlist="@g0") + chain + group(f"g{levels - 1}", "last")


def weights(roles):
    return json.dumps([{"role": role, "weight": 2} for role in roles])


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as writing:
        for name, data in members.items():
            writing.writestr(name, data)
    return archive.getvalue()


def zip_of_one_entry_repeated():
    data = zipped({"a": ""})
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    listing = data[start:end] * (MAX_FILE_BYTES // (end - start) - 10)
    return data[:start] + listing + struct.pack("<4s4H2LH", b"PK\x05\x06", 0, 0, 1, 1, len(listing), start, 0)


def xz_that_asks_for_4_gb():
    data = bytearray(lzma.compress(bytes(1024), preset=0))
    data[16] = 40  # The size of the dictionary, in the header of the first block.
    data[20:24] = struct.pack("<L", zlib.crc32(data[12:20]))
    return bytes(data)


def aliases(start):
    return start + "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))


def doubling(first, form):
    layers = [{"name": f"l{n}", "values": {"v": form}} for n in range(200)]
    return spec(layers=[{"name": "first", "values": {"v": first}}, *layers], settings={"x": "{{ v }}"})


ENTITIES = '<!ENTITY e0 "x">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
ROOT = f"{PREFIX}root.queues"
SPEC = "format: 1\nscheduler: yarn\nversion: '3.4'\n"
MEGABYTE = "x" * 10**6
ONE_KEY = f"<configuration><property><name>{ROOT}</name><value>a</value></property>"

CASES = {
    "a file past the size": Case("a.xml", lambda: bytes(MAX_FILE_BYTES + 1), "limit of 50 MB"),
    "yarn: entities": Case("a.xml", lambda: f"<!DOCTYPE c [{ENTITIES}]><configuration>&e10;</configuration>", "DTD"),
    "yarn: nothing but elements": Case("a.xml", lambda: filled(ONE_KEY, "<a/>", "</configuration>"), "limit"),
    "yarn: nested elements": Case("a.xml", lambda: ONE_KEY + "<a>" * 10**5, "depth"),
    "yarn: nothing but attributes": Case(
        "a.xml", lambda: filled(ONE_KEY, '<a b="" c="" d="" e="" f="" g="" h="" i=""/>', "</configuration>"), "limit"
    ),
    "yarn: nothing but includes": Case(
        "a.xml", lambda: ONE_KEY + '<include href="a"/>' * 10**4 + "</configuration>", "200 includes"
    ),
    "yarn: too many queues": Case("a.xml", lambda: xml({"root.queues": names(MAX_QUEUES)}), "50,000 queues"),
    "yarn: one endless list": Case("a.env", lambda: f"{ROOT}={names(3 * 10**6)}", "limit"),
    "yarn: one queue over and over": Case("a.env", lambda: filled(f"{ROOT}=", "ab,"), "limit"),
    "yarn: too deep": Case("a.xml", lambda: xml(deep(MAX_DEPTH + 1)), "64 levels"),
    "yarn: too deep by dotted names": Case("a.xml", lambda: xml({"root.queues": ".".join("a" * 10**5)}), "limit"),
    "yarn: a long name above many": Case(
        "a.xml", lambda: xml({"root.queues": MEGABYTE, f"root.{MEGABYTE}.queues": names(5000)}), "limit"
    ),
    "yarn: queues from a variable": Case(
        "a.xml", lambda: xml(wide(400, queues=f"${{{PREFIX}v}}") | {"v": names(400)}), "50,000 queues"
    ),
    "yarn: a variable in every queue": Case(
        "a.xml", lambda: xml(wide(2000, acl_submit_applications=f"a${{{PREFIX}v}}") | {"v": MEGABYTE}), "limit"
    ),
    "yarn: a variable that doubles": Case(
        "a.xml",
        lambda: xml(wide(1, state=f"${{{PREFIX}v0}}") | {f"v{n}": f"${{{PREFIX}v{n + 1}}}" * 9 for n in range(40)}),
        None,
    ),
    "yarn: labels times queues": Case(
        "a.xml",
        lambda: xml(wide(3000) | {f"root.accessible-node-labels.l{n}.capacity": "100" for n in range(3000)}),
        "limit",
    ),
    "yarn: nothing but lines": Case("a.env", lambda: filled(f"{ROOT}=a\n", "#a\n"), "limit"),
    "yarn: nothing but lists": Case("a.json", lambda: filled(f'{{"{ROOT}": "a", "b": [', "[],", "[]]}"), "limit"),
    "yarn: nested lists": Case("a.json", lambda: f'{{"{ROOT}": ' + "[" * 10**5, "nesting depth"),
    "yarn: aliases": Case("a.yaml", lambda: aliases(f"{ROOT}: a\n"), "aliases"),
    "yarn: inside, deep": Case("a.xml", lambda: xml(deep(MAX_DEPTH)), None),
    "yarn: inside, 25,000 queues in 10 MB": Case(
        "a.xml", lambda: xml(bushy(157, 157, state="RUNNING", priority="1")), None, is_slow=True
    ),
    "grid engine: nothing but lines": Case("a", lambda: filled(queue("q"), "\n"), "limit"),
    "grid engine: nothing but attributes": Case("a", lambda: queue("q") + "a b\n" * 1_900_000, "limit"),
    "grid engine: too many": Case("a", lambda: names(MAX_QUEUES + 1, "qname q{}", "\n"), "50,000"),
    "grid engine: one endless list": Case("a", lambda: queue("q", hostlist=names(4 * 10**6, between=" ")), "limit"),
    "grid engine: queues times hosts": Case(
        "a",
        lambda: group("all", names(5000, between=" ")) + "".join(queue(f"q{n}", hostlist="@all") for n in range(41)),
        "200,000 queue instances",
    ),
    "grid engine: groups times hosts": Case(
        "a",
        lambda: queue("q") + group("all", names(20_000, between=" ")) + names(10_000, group("g{}", "@all"), ""),
        "limit",
    ),
    "grid engine: a chain of groups": Case("a", lambda: nested_groups(10_000), "limit"),
    "grid engine: inside, deep": Case("a", lambda: nested_groups(MAX_DEPTH), None),
    "grid engine: inside, 200,000 instances": Case(
        "a",
        lambda: group("all", names(4999, between=" ")) + "".join(queue(f"q{n}", hostlist="@all") for n in range(40)),
        None,
        is_slow=True,
    ),
    "grid engine: inside, 5,900 queues": Case(
        "a", lambda: "".join(queue(f"q{n}", hostlist="h") for n in range(5900)), None, is_slow=True
    ),
    "mesos: too many": Case("a.json", lambda: weights(f"r{n}" for n in range(MAX_QUEUES + 1)), "50,000 roles"),
    "mesos: too deep": Case("a.json", lambda: weights(["/".join("a" * (MAX_DEPTH + 1))]), "64 levels"),
    "mesos: roles times ancestors": Case(
        "a.json", lambda: weights(f"r{n}" + "/abcdefghijkl" * 63 for n in range(30_000)), "50,000 roles"
    ),
    "mesos: nothing but objects": Case("a.json", lambda: filled('{"slaves": [', "{},", "{}]}"), "limit"),
    "mesos: nested lists": Case("a.json", lambda: '{"weight_infos": ' + "[" * 10**5, "nested too deeply"),
    "mesos: inside, deep": Case("a.json", lambda: weights(["/".join("a" * MAX_DEPTH)]), None),
    "mesos: inside, 50,000 roles": Case(
        "a.json", lambda: weights(f"r{n}" for n in range(MAX_QUEUES)), None, is_slow=True
    ),
    "spec: aliases": Case("queues.yaml", lambda: aliases(SPEC), "aliases"),
    "spec: nothing but values": Case("queues.yaml", lambda: filled(SPEC + "queues: [", "a,", "a]"), "limit"),
    "spec: nothing but mistakes": Case("queues.yaml", lambda: spec(waivers=[{}] * 10**6), "waivers"),
    "spec: nothing but unknown fields": Case(
        "queues.yaml", lambda: spec(**dict.fromkeys(names(10**6).split(","), 1)), "wrong or missing"
    ),
    "spec: too many": Case(
        "queues.yaml", lambda: spec(queues={f"root.q{n}": {} for n in range(MAX_QUEUES + 1)}), "50,000"
    ),
    "spec: too deep": Case(
        "queues.yaml", lambda: spec(queues={"root" + ".q" * n: {} for n in range(999)}), "64 levels"
    ),
    "spec: presets times queues": Case(
        "queues.yaml",
        lambda: spec(presets={"p": {"state": MEGABYTE}}, queues={f"root.q{n}": {"presets": ["p"]} for n in range(999)}),
        "With its presets",
    ),
    "spec: text that doubles": Case("queues.yaml", lambda: doubling("ab", "{{ v }}{{ v }}"), None),
    "spec: a list that doubles": Case("queues.yaml", lambda: doubling(["a"], ["{{ v }}", "{{ v }}"]), None),
    "spec: a number that squares": Case("queues.yaml", lambda: doubling("9", "{{ v ** v }}"), None),
    "spec: nothing but variables": Case(
        "queues.yaml", lambda: spec(layers=[{"name": "a", "values": {f"v{n}": "" for n in range(1_400_000)}}]), "limit"
    ),
    "spec: nodes times queues": Case(
        "queues.yaml",
        lambda: spec(
            nodes=[{"label": f"l{n}", "resources": "memory-mb=1"} for n in range(5000)],
            queues={f"root.q{n}": {"set": {"capacity": "1w"}} for n in range(1000)},
        ),
        "limit",
    ),
    "bundle: a bomb": Case("a.zip", lambda: zipped({"queues.yaml": bytes(MAX_FILE_BYTES + 1)}), "limit of 50 MB"),
    "bundle: nothing but entries": Case("a.zip", zip_of_one_entry_repeated, "limit"),
    "pillar: nothing but entries": Case("a.zip", zip_of_one_entry_repeated, "limit", **PILLAR),
    "pillar: a gzip bomb": Case("a.tgz", lambda: gzip.compress(bytes(10**7)) * 200, "limit of 50 MB", **PILLAR),
    "pillar: an xz dictionary": Case("a.txz", xz_that_asks_for_4_gb, "limit", **PILLAR),
    "pillar: aliases": Case("a.sls", lambda: aliases(""), "limit", **PILLAR),
    "pillar: loops": Case(
        "a.sls", lambda: "{% for a in range(99999) %}" * 4 + "a: b\n" + "{% endfor %}" * 4, "are not run", **PILLAR
    ),
    "pillar: a pattern that backtracks": Case(
        "a.zip",
        lambda: zipped({"top.sls": "base: {'E@(a+)+b': [a]}", "a.sls": "a: b"}),
        "regular expressions",
        is_slow=True,
        **PILLAR,
    ),
    "jobs: nothing but cells": Case("a.csv", lambda: filled("user,groups\n", "ab,"), "limit", **JOBS),
    "jobs: nothing but comments": Case("a.csv", lambda: filled("", "#\n"), "limit", **JOBS),
}
