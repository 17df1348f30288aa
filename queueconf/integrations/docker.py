"""Reads a node's generic resources from Docker's daemon.json. Nothing else of the file is kept."""

from queueconf.core.protocols.editors.nodes import ImportedNodes
from queueconf.core.resources.amounts import MEMORY, parse_node_resources
from queueconf.core.resources.generic import parse_record, parse_terms, write_record
from queueconf.core.spec.model import NodeGroup
from queueconf.core.text.inputs import InputError
from queueconf.core.text.yamltext import YamlValue

DAEMON_KEY = "node-generic-resources"


def read_daemon_resources(listed: YamlValue) -> ImportedNodes:
    """Returns one node group with the resources in `listed`, which is the value of DAEMON_KEY."""
    if not listed:
        raise InputError(f"{DAEMON_KEY} is empty, so there is nothing to read.")
    if isinstance(listed, str):
        # Early versions of Docker took one string in another syntax, for which this raises a helpful error.
        parse_record(listed)
    terms = [term for term in listed if isinstance(term, str)]
    if terms != listed:
        raise InputError(f'{DAEMON_KEY} should be a list of texts, such as ["gpu=ID1", "gpu=ID2", "ssd=3"].')
    resources = write_record(parse_terms(terms))
    missing = "how many nodes use it"
    if MEMORY not in parse_node_resources(resources):
        missing += ", nor their memory and vcores"
    note = f"daemon.json does not say {missing}. Complete the last row."
    return ImportedNodes((NodeGroup(resources=resources),), "Read the generic resources of one node.", (note,))
