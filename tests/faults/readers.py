"""Every reader of users' input, with good samples to spoil, and all that is then done with what it read."""

import gzip
import io
import json
import tarfile
from contextlib import suppress
from pathlib import Path

from queueconf.core import bundle
from queueconf.core.bundle.verification import verify_zip
from queueconf.core.changes.diff import all_values
from queueconf.core.changes.impact import compute_impact
from queueconf.core.edits import SetValue, prepare_all
from queueconf.core.protocols.capabilities import SimulatesJobs
from queueconf.core.simulation import scenarios
from queueconf.core.spec import specfile
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, Layer, Section, Spec, parse_node_group
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.variables.layers import Variables
from queueconf.core.workloads.submissions import read_submissions
from queueconf.core.workloads.user_groups import read_user_groups
from queueconf.integrations.salt.import_context import PillarOptions
from queueconf.integrations.salt.importing import read_pillar
from queueconf.integrations.salt.tree import open_tree
from queueconf.schedulers.importing import import_notices, import_spec
from queueconf.schedulers.registry import SCHEDULERS, scheduler_for
from queueconf.schedulers.reimporting import proposal_from_files
from tests.faults.cases import zipped
from tests.faults.spoiling import spoilt, spoilt_text
from tests.schedulers.gridengine import samples as gridengine
from tests.schedulers.mesos import samples as mesos
from tests.schedulers.yarn.files.documents import CONF_JSON, CONF_XML, DOCUMENTS, as_text
from tests.schedulers.yarn.files.samples import AWKWARD
from tests.web.pages.preview.job_replay.samples import AN_IDLE_HOUR
from tests.web.samples import reply, site_xml, spec_of, xml

TESTS = Path(__file__).parents[1]
YARN = SCHEDULERS["yarn"]
PILLAR = {
    str(path.relative_to(folder)): path.read_text()
    for folder in [TESTS.parent / "docs" / "pillar"]
    for path in sorted(folder.rglob("*.*"))
}
RULE = {"type": "user", "matches": "*", "policy": "custom", "customPlacement": "root.users.%user", "create": True}
QUEUE = gridengine.queue(slots="4,[@big=8],[n1=2]", h_vmem="1.5G", h_rt="1:0:0", subordinate_list="slots=2(r:1:sr)")
SGE = gridengine.groups() + QUEUE + gridengine.queue("r", hostlist="n1")
CALLS = [mesos.quota(mesos.config("a", limits={"cpus": 2.5}, guarantees={"mem": 64})), mesos.weights({"a/b": 2})]
BASES = {"yarn": spec_of(xml()), "gridengine": import_spec(gridengine.pasted(SGE)), "mesos": mesos.imported(*CALLS)}
VALUES = {
    "yarn": [
        *("50", "2.5w", "[memory=4096,vcores=2]", "[memory=50%,vcores=1w,gpu=2Ki]", "u1,u2 g1", "gpu,ssd", "true"),
        *("u:%user:%primary_group.%user,g:a:b", "memory-mb=4Gi,vcores=2", "[user=a group=b max_priority=3]", "fair"),
    ],
    "gridengine": [
        *("4,[@big=8],[n1=2]", "1.5G", "1:0:0", "slots=2(r:1:sr)", "r=2", "np_load_avg=1.75,mem_free=2G"),
        *("@site n9", "BATCH INTERACTIVE", "root@/bin/x $job_id", "SIGTERM"),
    ],
    "mesos": ["2.5", "1e3", "a,a/b", "true"],
}
EXPRESSIONS = [
    "{{ (a.b * 2 + 1) // 3 % 7 ** 2 - -a['b'] / 4 }}",
    "x{{ c | join(',') ~ c[0] }} {{ a.b | round(1, 'ceil') }}",
    "{{ [1, a.b] | max }}{{ c | sum | int }}{{ d | default(1e2) }}{{ c | length }}",
]


def use(spec, base):
    """What the pages do with a spec that was taken. Only the steps that show a refusal may raise one."""
    scheduler = scheduler_for(spec)
    tree = scheduler.resolve(spec)
    assert Spec.from_json(spec.to_json()) == spec
    for finding in tree.findings():
        finding.message.encode()
    queues = list(tree.walk())
    for values in (tree.settings, *queues[:3], *queues[-2:]):
        for each in all_values(values).values():
            each.text.encode()
    for queue in queues[:8]:
        for partition in tree.partitions or [""]:
            queue.highlights(partition)
    with suppress(InputError):
        bundle.build(scheduler, spec, bundle.ApprovalRecord())
    if scheduler.editors.rules:
        scheduler.editors.rules.read(tree)
    if isinstance(scheduler, SimulatesJobs) and not tree.errors():
        scheduler.simulate(spec).submit(Submission(user="u1", groups=("g1",)))
        scenarios.run_scenarios(scheduler, spec)
    if base.scheduler == spec.scheduler:
        compute_impact(scheduler, base, spec)
        scheduler.plan(base, spec)


def _configuration(base):
    def read(file):
        with suppress(InputError):
            prepare_all(scheduler_for(base).prepare, base, proposal_from_files([file], base).edits)
        spec = import_spec([file])
        import_notices([file], spec)
        scheduler_for(spec).resolve(spec)
        return lambda: use(spec, base)

    return read


def _beside(base, option):
    def read(file):
        main = InputFile("queues.yaml", specfile.dump(base))
        spec = import_spec([main], **{option: file if option == "live" else [file]})
        import_notices([main], spec, [file] if option == "site" else [])
        return lambda: use(spec, base)

    return read


def _values(name):
    base, scheduler = BASES[name], SCHEDULERS[name]
    tree = scheduler.resolve(base)
    holders = [tree.settings, *(each for each in tree.walk() if each.path in base.queues)]
    places = [each.address(field.name) for each in holders for field in each.fields() if field.editable]

    def read(random):
        texts = [spoilt_text(random.choice(VALUES[name]), random) for _ in range(4)]
        return _edited(base, [SetValue(at=random.choice(places), value=text) for text in texts])

    return read


def _edited(base, edits):
    spec, _ = prepare_all(scheduler_for(base).prepare, base, edits)
    return lambda: use(spec, base)


def _rules(random):
    form, name, sample = random.choice(
        [
            ("json", "mapping-rule-json", json.dumps({"rules": [RULE, {"type": "group", "policy": "reject"}]})),
            ("legacy", "queue-mappings", "u:%user:root.users.%user,g:g1:etl,u:u1:%primary_group.%user"),
        ]
    )
    texts = {"mapping-rule-format": form, name: spoilt(sample, random).decode()}
    edits = [SetValue(at=Address(section=Section.SETTINGS, name=key), value=text) for key, text in texts.items()]
    return _edited(BASES["yarn"], edits)


def _expression(random):
    layer = Layer(name="l", values={"a": {"b": spoilt_text("6", random) if random.random() < 0.3 else "6"}, "c": ["1"]})
    text = spoilt_text(random.choice(EXPRESSIONS), random)
    return lambda: Variables([layer]).evaluate(text).text.encode()


def _pillar(files):
    pillar = read_pillar(open_tree(files), PillarOptions("rm1.prod.example.com", keep=["yarn"]))
    spec = pillar.apply_to(BASES["yarn"])
    return lambda: (spec.to_json(), list(YARN.resolve(spec).composition.errors()))


def _pillar_files(random):
    name = random.choice(list(PILLAR))
    files = {each: text.encode() for each, text in PILLAR.items()} | {name: spoilt(PILLAR[name], random)}
    return _pillar([InputFile(*each) for each in files.items()])


def _tar():
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as writing:
        entry = tarfile.TarInfo("é.sls")
        entry.size = 5
        writing.addfile(entry, io.BytesIO(b"a: b\n"))
    return archive.getvalue().rstrip(b"\0") + bytes(507)


def _only(reader):
    def read(file):
        found = reader(file)
        return lambda: json.dumps(found, default=lambda each: vars(each), ensure_ascii=False).encode()

    return read


def _files(read, samples, name="given"):
    return lambda random: read(InputFile(name, spoilt(random.choice(samples), random)))


def _text_of(*parts):
    return TESTS.joinpath(*parts).read_text(encoding="utf-8")


def _as_json(spec):
    return json.dumps(yamltext.load(InputFile("", specfile.dump(spec))))


MESOS_FILES = [path.read_text() for path in sorted(TESTS.parent.glob("queueconf/schedulers/mesos/example/*.json"))]
ROLES = {"roles": [{"name": "a", "weight": 2, "quota": {"limit": {"cpus": 1}, "consumed": {"cpus": 2}}}]}
OLD_QUOTA = {"infos": [{"role": "a", "guarantee": mesos.resources(cpus=1)}]}
MESOS_FILES += map(json.dumps, [*CALLS, ROLES, OLD_QUOTA])
SPECS = [_text_of("core", "format-1", f"spec-{each}.json") for each in ("full", "composed", "scenarios", "salt-full")]
SPECS += [_text_of("core", "format-1", "spec-usage.json"), *map(_as_json, BASES.values())]
BUNDLE = bundle.build(SCHEDULERS["mesos"], BASES["mesos"], bundle.ApprovalRecord())
SITE = {"yarn.scheduler.minimum-allocation-mb": "512", "yarn.resource-types": "gpu", "yarn.acl.enable": "true"}
NODES = [_text_of("oracle", "nodes_reply", "recordings", name) for name in ("3.4.json", "3.4.xml")]
NODES += [json.dumps({"node-generic-resources": ["gpu=A", "gpu=B", "ssd=2"]})]
JOBS = ['user,groups,queue,container\nu1,"a,b",q,"4 GiB, 2 vcores"\n', '[{"user": "u", "container": "memory-mb=1"}]']
GROUPS = ["user;groups\nu1;a b\n", "staff:x:50:u1,u2\nu1:x:1000:50::/home/u1:/bin/sh\n"]
APPS = [AN_IDLE_HOUR, "<apps><app><user>u</user><queue>q</queue><startedTime>1</startedTime></app></apps>"]

# Each takes a Random. It raises InputError, or returns what comes next, which may raise nothing.
READERS = {
    "yarn xml": _files(_configuration(BASES["yarn"]), [xml(), AWKWARD]),
    "yarn documents": _files(_configuration(BASES["yarn"]), [as_text(each) for each in DOCUMENTS.values()]),
    "yarn site": _files(
        _beside(BASES["yarn"], "site"), [site_xml(SITE), json.dumps(SITE), CONF_XML, json.dumps(CONF_JSON)]
    ),
    "yarn reply": _files(_beside(BASES["yarn"], "live"), [reply("u1", "u2")]),
    "yarn values": _values("yarn"),
    "yarn rules": _rules,
    "grid engine files": _files(_configuration(BASES["gridengine"]), [SGE]),
    "grid engine values": _values("gridengine"),
    "mesos files": _files(_configuration(BASES["mesos"]), MESOS_FILES),
    "mesos usage": _files(_beside(BASES["mesos"], "usage"), [MESOS_FILES[1], json.dumps(ROLES)]),
    "mesos values": _values("mesos"),
    "queues.yaml": _files(_configuration(BASES["yarn"]), SPECS, "queues.yaml"),
    "bundle": _files(_configuration(BASES["mesos"]), [BUNDLE]),
    "verification": _files(_only(lambda file: verify_zip(io.BytesIO(file.data), file.name).faults), [BUNDLE]),
    "yaml": _files(_only(yamltext.load_all), ['a: &x [1, {b: !Ref c}]\n<<: {d: *x}\ne: |\n  f\n---\n- "\\u00e9"\n']),
    "expressions": _expression,
    "pillar files": _pillar_files,
    "pillar archives": _files(lambda file: _pillar([file]), [zipped(PILLAR), _tar(), gzip.compress(_tar(), mtime=0)]),
    "nodes": _files(_only(YARN.editors.nodes.read), NODES),
    "node text": _files(
        _only(lambda file: parse_node_group(file.text(), "")), ['l:memory-mb=8,vcores=2,gpu=A,"gpu=B,C"']
    ),
    "submissions": _files(_only(lambda file: list(read_submissions(file))), JOBS),
    "applications": _files(_only(YARN.read_applications), APPS),
    "user groups": _files(_only(lambda file: read_user_groups(file).groups), GROUPS),
}


def is_read(reader, random):
    try:
        afterwards = READERS[reader](random)
    except InputError as error:
        assert str(error).encode()  # noqa: PT017
        return False
    afterwards()
    return True
