"""Parses a group of nodes from one line of text, as given in a command's option or a form."""

import re

from queueconf.core.spec.model import NodeGroup


def parse_node_group(text: str, place: str) -> NodeGroup:
    """Parses [LABEL:]RESOURCES. `place` names the option or field in an error."""
    # A colon after the first = or quote belongs to a device's id, as in gpu=0000:3b:00.0.
    label, colon, _ = re.split('[="]', text)[0].rpartition(":")
    resources = text.removeprefix(label + colon)
    return NodeGroup.from_input({"label": label.strip(), "resources": resources}, file=place)
