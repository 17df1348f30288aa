"""Reads from yarn-site.xml how the ResourceManagers are deployed: their addresses, HA, store and recovery."""

import re
from dataclasses import dataclass
from typing import Any

from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.settings import Settings
from queueconf.schedulers.yarn.values.types import BadValue

# The keys that give a ResourceManager's address. With HA, all but yarn.http.policy end in its id.
ADDRESS_KEY = re.compile(r"yarn\.resourcemanager\.(hostname|webapp\.(https\.)?address)(\.[\w-]+)?|yarn\.http\.policy")
STORE = "yarn.scheduler.configuration.store.class"
HA_ENABLED = "yarn.resourcemanager.ha.enabled"
RM_IDS = "yarn.resourcemanager.ha.rm-ids"
RECOVERY = "yarn.resourcemanager.recovery.enabled"
WORK_PRESERVING = "yarn.resourcemanager.work-preserving-recovery.enabled"
# These stores are not shared, so a standby never hears of a change to the active ResourceManager's.
LOCAL_STORES = ("memory", "leveldb")

_HOST_AND_PORT = re.compile(r"(\w[\w.-]*|\[[\da-f:]+\])(?::(\d+))?", re.A | re.I)


@dataclass(frozen=True)
class ResourceManager:
    # A field is empty if the site does not give it.
    id: str
    host: str
    url: str

    def __str__(self) -> str:
        return f"{self.id} ({self.host})" if self.id and self.host else self.id or self.host


@dataclass(frozen=True)
class Deployment:
    """The cluster's ResourceManagers. A field is None if its site key was not supplied."""

    members: tuple[ResourceManager, ...]
    has_standbys: bool | None
    store: str | None
    # Whether applications outlive a restart or a failover, and whether their containers do.
    recovers: bool | None
    keeps_containers: bool | None

    @property
    def may_have_standbys(self) -> bool:
        return self.has_standbys is not False

    @property
    def has_store(self) -> bool:
        return self.store not in (None, "file")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in map(str, self.members) if name)


def read_deployment(config: Config) -> Deployment:
    settings = Settings(config)

    def known(key: str) -> Any:
        return settings.value(key).value if config.knows(key) else None

    has_standbys = known(HA_ENABLED)
    ids = None if has_standbys is False else known(RM_IDS)
    members = tuple(_read_resource_manager(config, rm_id) for rm_id in ids or [""])
    return Deployment(members, has_standbys, known(STORE), known(RECOVERY), known(WORK_PRESERVING))


def _read_resource_manager(config: Config, rm_id: str) -> ResourceManager:
    ending = f".{rm_id}" if rm_id else ""
    if _site_text(config, "yarn.http.policy").upper() == "HTTPS_ONLY":
        scheme, key, usual_port = "https", "yarn.resourcemanager.webapp.https.address", "8090"
    else:
        scheme, key, usual_port = "http", "yarn.resourcemanager.webapp.address", "8088"
    hostname, _ = _host_and_port(config, f"yarn.resourcemanager.hostname{ending}")
    web_host, port = _host_and_port(config, key + ending)
    host = web_host or hostname
    return ResourceManager(rm_id, hostname or web_host, f"{scheme}://{host}:{port or usual_port}" if host else "")


def _host_and_port(config: Config, key: str) -> tuple[str, str]:
    """Splits an address. The host is empty if the key names none that a client could call."""
    if not (match := _HOST_AND_PORT.fullmatch(_site_text(config, key))):
        return "", ""
    return "" if match[1] == "0.0.0.0" else match[1], match[2] or ""


def _site_text(config: Config, key: str) -> str:
    try:
        return config.expand(config.site.set.get(key, "")).strip()
    except BadValue:
        return ""
