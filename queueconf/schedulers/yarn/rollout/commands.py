"""Holds the shell commands that the steps tell an operator to run. Each exits with an error unless it did its work."""

import shlex
from collections.abc import Sequence

from queueconf.schedulers.yarn.rollout import payloads

REFRESH = "yarn rmadmin -refreshQueues"
REFRESH_PRIORITY = "yarn rmadmin -refreshClusterMaxPriority"
SHOW_STATES = "yarn rmadmin -getAllServiceState"
EMPTY_STORE = "yarn resourcemanager -format-conf-store"
LIST_APPLICATIONS = "yarn application -list"

# Hadoop's stop succeeds where it finds no pid file, and its start succeeds before the daemon has read its files.
_IS_UP = "yarn --daemon status resourcemanager"
_STOP = f"{_IS_UP} && yarn --daemon stop resourcemanager"
_START = f"yarn --daemon start resourcemanager && sleep 30 && {_IS_UP}"
STOP = f"{_STOP} || (echo Not stopped >&2; false)"
START = f"{_START} || (echo Not started >&2; false)"
RESTART = f"{_STOP} && {_START} || (echo Not restarted >&2; false)"
RESTART_EMPTIED = f"{_STOP} && {EMPTY_STORE} && {_START} || (echo Not restarted >&2; false)"


def restart(store: str | None) -> str:
    """A start reads the file only into an empty store, and leveldb's is on the ResourceManager's own disk."""
    return RESTART_EMPTIED if store == "leveldb" else RESTART


def put_payload(urls: Sequence[str]) -> str:
    """Sends the payload to each ResourceManager in turn, since one may be down.

    The shell reads the file, since curl would send an empty body if it is missing. The reply's text decides success,
    since a standby that finds no active ResourceManager also answers 200.
    """
    addresses = " ".join(map(shlex.quote, urls or ["http://RESOURCEMANAGER:8088"]))
    return (
        f"(for rm in {addresses}; do curl -X PUT -sSL -H 'Content-Type: application/xml' --data-binary @- "
        f'"$rm{payloads.ENDPOINT}?user.name=$USER" < {payloads.FILE} '
        "| awk '{ print } /^Configuration change successfully applied/ { ok = 1 } END { exit !ok }' && exit; done)"
    )
