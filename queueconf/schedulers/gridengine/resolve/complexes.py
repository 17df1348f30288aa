"""Lists a new cell's complex attributes, which give the names in complex_values and in thresholds their types."""

import math
from typing import NamedTuple

from queueconf.schedulers.gridengine.values.parsers import Quantity

_NUMERIC = ("INT", "DOUBLE", "MEMORY", "TIME")
TYPES = (*_NUMERIC, "BOOL", "HOST", "STRING", "CSTRING", "RESTRING")
# The complex attributes of a new cell, by type, each as name:shortcut.
_STOCK = {
    "INT": "m_core:core m_socket:socket m_thread:thread num_proc:p seq_no:seq slots:s",
    "DOUBLE": "cpu load_avg:la load_long:ll load_medium:lm load_short:ls np_load_avg:nla np_load_long:nll "
    "np_load_medium:nlm np_load_short:nls",
    "MEMORY": "h_core h_data h_fsize h_rss h_stack h_vmem s_core s_data s_fsize s_rss s_stack s_vmem mem_free:mf "
    "mem_total:mt mem_used:mu swap_free:sf swap_rate:sr swap_rsvd:srsv swap_total:st swap_used:su virtual_free:vf "
    "virtual_total:vt virtual_used:vu",
    "TIME": "h_cpu h_rt s_cpu s_rt min_cpu_interval:mci",
    "BOOL": "display_win_gui:dwg rerun:re",
    "HOST": "hostname:h",
    "STRING": "arch:a calendar:c m_topology:topo m_topology_inuse:utopo qname:q tmpdir:tmp",
}


class Complex(NamedTuple):
    """A complex attribute: a resource that queues can offer and jobs can ask for, such as h_vmem."""

    name: str
    shortcut: str
    # Empty if it was declared without a type.
    type: str = ""

    def accepts(self, text: str) -> bool:
        if self.type == "BOOL":
            return text.lower() in ("true", "false", "1", "0")
        return self.type not in _NUMERIC or Quantity.read(text) is not None

    def as_stored(self, text: str) -> str:
        """Returns the text as an instance holds it, which has a time in seconds."""
        quantity = Quantity.read(text) if self.type == "TIME" else None
        return f"{quantity.amount:.0f}" if quantity and 0 <= quantity.amount < math.inf else text


def sets_slots(pairs: tuple[str, ...]) -> bool:
    return any(pair.startswith(("slots=", "s=")) for pair in pairs)


def parse_complex(text: str) -> Complex:
    """Parses name, name:TYPE, name:shortcut or name:shortcut:TYPE."""
    name, *rest = text.split(":")
    kind = rest.pop().upper() if rest and rest[-1].upper() in TYPES else ""
    return Complex(name, rest[0] if rest else name, kind)


_STOCK_LIST = [parse_complex(f"{text}:{kind}") for kind, texts in _STOCK.items() for text in texts.split()]
STOCK = {name: attribute for attribute in _STOCK_LIST for name in (attribute.name, attribute.shortcut)}
