"""Whatever is sent gets a result or a message, and what is accepted can be read back."""

import os
from collections import Counter
from random import Random

import pytest
from django.db import transaction

from queueconf.core import edits
from queueconf.core.spec import specfile
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.api.errors import STATUSES
from queueconf.web.apps.changes.actions import drafting, reviewing
from queueconf.web.apps.clusters.actions import import_cluster
from tests.web.api.calling import described
from tests.web.api.fuzzing import Fuzzer
from tests.web.api.support import Program, error_of, ok
from tests.web.transactions import scaffold

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "3"))
# These have the most that can go wrong.
TIMES_AS_MANY = {
    "create_change": 25,
    "upload_change": 4,
    "create_cluster": 4,
    "simulate_revision": 4,
    "rehearse_revision": 4,
}


def words_of(change):
    spec, tree = change.content.spec, change.content.tree
    paths = [queue.path for queue in tree.walk()]
    new = [spec.paths.join(parent, "new") for parent in ["", *spec.queues]]
    names = [field.name for values in (tree.settings, tree.find(paths[-1])) for field in values.fields()]
    what_if = getattr(change.content.scheduler, "what_if", None)
    parts = {each.name: [*each.choices, "new"] for each in what_if.fields(tree)} if what_if else {}
    written = [(name, text) for queue in spec.queues.values() for name, text in queue.set.items()]
    return {
        **parts,
        **dict.fromkeys(("queue", "path"), (*paths, *spec.queues, *new[:4])),
        **dict.fromkeys(("layer", "preset", "presets"), ("extra",)),
        "cluster": ["other"],
        "revision": [1, "latest"],
        "change": [1],
        "digest": [change.digest],
        "to": [*new, *paths[:3]],
        "name": [*names, *(name for name, _ in written), *change.content.scheduler.write(spec)],
        "value": [text for _, text in written],
        "given": list(parts),
        "choices": ["conflict-0"],
        "version": ["", spec.version],
        **dict.fromkeys(("nodes", "container"), ("memory-mb=8192,vcores=8",)),
        "share": ["", "0"],
    }


@pytest.mark.parametrize("name", SCHEDULERS)
def test_no_request_is_a_fault_of_the_server(cast, name):
    scheduler = SCHEDULERS[name]
    spec = edits.apply_edits(scheduler.example(), [edits.AddLayer(layer="extra"), edits.AddPreset(preset="extra")])
    cluster, author = import_cluster(cast.site_admin, "other", spec), cast.user("admin2", is_site_admin=True)
    change = drafting.start_draft(author, cluster, [edits.AddLayer(layer="more")], seen=cluster.latest.digest)
    reviewing.request_review(author, change, seen=change.digest)
    program, seen = Program(cast.site_admin), Counter()
    fuzzer = Fuzzer(Random(name), words_of(change), scheduler.write(spec) | {"queues.yaml": specfile.dump(spec)})
    for operation, (path, method, description) in described().items():
        for _ in range(ROUNDS * TIMES_AS_MANY.get(operation, 1)):
            address, body, kind = fuzzer.request(path, description)
            print(method, address[:300], body[:600])  # Shown if it fails.
            with scaffold():
                response = program.client.generic(method.upper(), address, body, kind)
                if response.status_code not in description["responses"]:
                    code = response.json()["error"]["code"]
                    error_of(response, STATUSES[code], code)
                    seen[code] += 1
                elif operation in TIMES_AS_MANY:
                    seen[operation] += 1
                    read_back(program, response.json())
                transaction.set_rollback(True)
    assert seen.keys() >= {"create_change", "unreadable", "invalid", "not-found", "refused"}
    assert "server-error" not in seen


def read_back(program, made):
    """Also that its queues.yaml can be imported, so that nothing was stored which a file could not bring."""
    if "url" in made:
        place = (
            f"clusters/other/changes/{made['number']}" if "state" in made else f"clusters/{made['name']}/revisions/1"
        )
        ok(program.get(f"{place}/diff"))
        ok(program.get(f"{place}/findings"))
        ok(program.upload("clusters", {"queues.yaml": program.get(f"{place}/queues.yaml").content}, name="copy"))
