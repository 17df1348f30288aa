from queueconf.core import bundle
from queueconf.core.spec.model import SaltState
from queueconf.core.text.inputs import InputFile
from queueconf.core.variables.layers import Variables
from queueconf.integrations.salt.import_context import PillarOptions
from queueconf.integrations.salt.importing import read_pillar
from queueconf.integrations.salt.tree import open_tree
from queueconf.schedulers.registry import SCHEDULERS
from tests.schedulers.yarn.files.samples import TWO_QUEUES, full, imported, xml

YARN = SCHEDULERS["yarn"]
_COMMENT = "<!-- {{ 1 }} {% if x %} ${user} é\t -->\r\n</configuration>"
TRICKY = imported(xml(full(TWO_QUEUES)).replace("</configuration>", _COMMENT))
REMOVAL = imported(xml(full({"root.queues": "etl", "root.etl.capacity": "100"})))


def with_state(spec, **settings):
    return spec.model_copy(update={"salt": SaltState(**settings)})


def enclosures(old, new):
    return bundle.RolloutAttachments(b"", YARN.plan(old, new), YARN.plan(new, old), "before", old.digest())


def top(*names, target="*"):
    return f"base:\n  '{target}':\n" + "".join(f"    - {name}\n" for name in names)


def pillar_of(files, minion="rm1", **choices):
    given = [InputFile(name, text.encode()) for name, text in files.items()]
    return read_pillar(open_tree(given), PillarOptions(minion, **choices))


def merged(pillar):
    return Variables(pillar.layers).as_mapping()
