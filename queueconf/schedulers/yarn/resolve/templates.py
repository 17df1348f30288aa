"""Lists the keys, strongest first, that a dynamic queue takes a value from: its own and its parent's templates'.

YARN copies the templates into the new queue's own keys when it creates the queue.
"""

from collections.abc import Iterator

from queueconf.core.results.provenance import Source
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.config import Config, VariableScope
from queueconf.schedulers.yarn.resolve.value_chain import CandidateKey
from queueconf.schedulers.yarn.values.types import BadValue, parse_int

DEFAULT_DEPTH = 2
TEMPLATE_ONLY = "in this Hadoop version a v1 leaf sees nothing but its template"
_ACLS_FROM_TEMPLATES = "a dynamic queue's ACLs come from templates alone"
_V2_LEAF_DEFAULTS = {"user-limit-factor": "-1", "maximum-am-resource-percent": "1"}


def v1_candidate_keys(parent_path: str, path: str, name: str, *, template_only: bool = False) -> list[CandidateKey]:
    own = CandidateKey(path, keys.queue_key(path, name), Source.OWN, weaker="a v1 template beats the queue's own key")
    key = keys.queue_key(parent_path, f"{keys.V1_TEMPLATE}.{name}")
    template = _template_key(f"leaf-queue-template on {parent_path}", key, name)
    if template_only:
        return [template._replace(blocked="", variables=VariableScope.ENVIRONMENT), own._replace(blocked=TEMPLATE_ONLY)]
    return [template, own._replace(blocked=_ACLS_FROM_TEMPLATES if name in keys.ACL_NAMES else "")]


def v2_candidate_keys(config: Config, parent_path: str, path: str, name: str, *, leaf: bool) -> list[CandidateKey]:
    own = CandidateKey(path, keys.queue_key(path, name), Source.OWN)
    templates = list(_v2_template_keys(config, parent_path, name, leaf=leaf))
    if name in keys.ACL_NAMES:
        own = own._replace(blocked=_ACLS_FROM_TEMPLATES)
        return [own, *(template._replace(variables=VariableScope.NONE) for template in templates)]
    if not leaf or name not in _V2_LEAF_DEFAULTS:
        return [own, *templates]
    if own.key in config.raw:
        templates = [template._replace(blocked=f"the key on {path} keeps templates out") for template in templates]
    own = own._replace(blocked="YARN overwrites this key on a dynamic leaf")
    return [own, *templates, CandidateKey("dynamic leaf default", "", Source.DYNAMIC_DEFAULT, _V2_LEAF_DEFAULTS[name])]


def leftover_template_keys(config: Config, parent_path: str, name: str, *, leaf: bool) -> list[CandidateKey]:
    """Returns the template keys of the other kind (leaf or parent), for a path at which such a queue was once created.

    What YARN copied for that queue stays in the path's keys.
    """
    if name in keys.ACL_NAMES or name in _V2_LEAF_DEFAULTS:
        return []
    templates = _v2_template_keys(config, parent_path, name, leaf=not leaf)
    return [template for template in templates if f"{keys.V2}template." not in template.key]


def wildcard_paths(config: Config, parent_path: str) -> list[str]:
    """Returns the paths, with and without *, whose templates apply to this parent's children, strongest first."""
    parts = parent_path.split(".")
    if len(parts) == 1 and parent_path != keys.ROOT:
        return []
    maximum = min(len(parts) - 1, _wildcard_depth(config, parent_path))
    return [".".join(parts[: len(parts) - stars] + ["*"] * stars) for stars in range(maximum + 1)]


def _wildcard_depth(config: Config, parent_path: str) -> int:
    """Returns how many segments may be *.

    YARN reads this before the parent's templates apply, so they cannot raise it.
    """
    try:
        text = config.text(keys.queue_key(parent_path, keys.MAX_QUEUE_DEPTH)) or config.text(
            keys.PREFIX + keys.MAX_QUEUE_DEPTH
        )
        return parse_int(text) if text else DEFAULT_DEPTH
    except BadValue:
        return DEFAULT_DEPTH


def _v2_template_keys(config: Config, parent_path: str, name: str, *, leaf: bool) -> Iterator[CandidateKey]:
    if name not in config.index.names_in_v2_templates:
        return
    typed = "leaf-template" if leaf else "parent-template"
    reasons = {
        typed: "the queue's own key or a more exact path comes first",
        "template": f"an own key, a {typed} (even on a wildcard) or a more exact path comes first",
    }
    forms = wildcard_paths(config, parent_path)
    for template, weaker in reasons.items():
        for form in forms:
            key = keys.queue_key(form, f"{keys.V2}{template}.{name}")
            if key in config.raw:
                yield _template_key(f"{template} on {form}", key, name)._replace(weaker=weaker)


def _template_key(where: str, key: str, name: str) -> CandidateKey:
    blocked = "YARN does not take user weights from templates" if name.startswith("user-settings.") else ""
    return CandidateKey(where, key, Source.TEMPLATE, blocked=blocked)
