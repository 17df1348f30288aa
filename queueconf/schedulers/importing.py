"""Turns whatever files a user brings into a spec."""

import re
from collections.abc import Sequence

from queueconf.core import bundle, specfile, yamltext
from queueconf.core.edits import SetNodes
from queueconf.core.inputs import InputError, InputFile
from queueconf.core.spec import NodeGroup, Spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, scheduler_for


def import_spec(
    files: Sequence[InputFile],
    *,
    site: InputFile | None = None,
    nodes: Sequence[NodeGroup] = (),
    version: str | None = None,
) -> Spec:
    """`nodes` replace those that the files have for the same partitions."""
    stored = [spec for file in files if (spec := _stored_spec(file))]
    if len(stored) > 1:
        raise InputError("More than one of these files is a whole spec or bundle. Bring one.")
    spec = stored[0] if stored else DEFAULT_SCHEDULER.read(files)
    if version:
        spec = spec.model_copy(update={"version": version})
    scheduler = scheduler_for(spec)
    if site:
        spec = spec.model_copy(update={"site": scheduler.read_site(site, spec)})
    if nodes:
        kept = [group for group in spec.nodes if all(group.label != given.label for given in nodes)]
        spec = scheduler.prepare(spec, SetNodes(nodes=(*nodes, *kept))).apply(spec)
    if stored:
        scheduler.vet(spec)
    return spec


def _stored_spec(file: InputFile) -> Spec | None:
    if bundle.is_bundle(file):
        file = bundle.spec_file_in(file)
    elif not re.search(rb"""(^|[{,]|\xef\xbb\xbf)\s{0,8}["']?scheduler["']? *: *["']?\w""", file.data, re.M):
        return None
    document = yamltext.load(file)
    return specfile.from_document(document, file.name) if specfile.is_spec(document) else None
