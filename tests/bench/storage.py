"""All that a change adds to the database, from its draft to its revision."""

import io

from queueconf.core.bundle.verification import verify_zip
from queueconf.core.edits import apply_edits
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.bench import trees
from tests.bench.figure import Figure
from tests.bench.served import STARTS, new_site
from tests.oracle.yarn.case import MAIN

CHANGES = 4
LIMIT = (200e3, "the limit", 1, "kB")


def growth(site, name, spec, publish):
    site.import_cluster(name, spec)
    site.author.wait_for_verdict(STARTS)
    before = site.database_bytes
    for number in range(CHANGES):
        publish(number)
        approved = site.api("GET", f"clusters/{name}/changes/{number + 1}").json()["digest"]
        bundle = site.api("GET", f"clusters/{name}/revisions/latest/bundle").content
        manifest, faults = verify_zip(io.BytesIO(bundle), "bundle.zip")
        assert (manifest.content, manifest.approved, list(faults)) == (approved, True, [])
    return (site.database_bytes - before) / CHANGES


def figures(size=611):
    spec = trees.company(size)
    from_xml = import_spec([InputFile(MAIN, YARN.write(spec)[MAIN])], nodes=spec.nodes)
    from_xml = from_xml.model_copy(update={"site": spec.site})

    def upload(number):
        # With another comment, the change keeps the whole file.
        text = YARN.write(apply_edits(spec, trees.leaf_edit(spec, number)))[MAIN] + b"<!-- %d -->" % number
        reply = site.api("POST", "clusters/xml/uploads", data={"base": number + 1}, files={"files": (MAIN, text)})
        site.review_and_publish(reply.json()["url"])

    with new_site() as site:
        edited = growth(site, "yaml", spec, lambda number: site.edit_leaf_and_publish("yaml", spec, number))
        uploaded = growth(site, "xml", from_xml, upload)
    yield Figure(f"The database's growth for a revision of {size:,} queues", edited, *LIMIT)
    yield Figure("The same, uploaded as XML", uploaded, *LIMIT)
