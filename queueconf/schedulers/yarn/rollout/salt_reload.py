"""Tells a Salt state how to make YARN load new files. What the site keys do not tell is checked on the minion."""

from queueconf.core.protocols.capabilities import ReloadPlan
from queueconf.core.spec.model import SaltState, Spec
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.resourcemanagers import HA_ENABLED, STORE, read_deployment
from queueconf.schedulers.yarn.rollout import commands

_IN_A_STORE = "This cluster keeps its queues in a store, and refuses a refresh from files."
_SITE_SETS = f"""site_sets() {{
  cat "$folder/{keys.SITE_FILE}" 2>/dev/null | tr -d ' \\t\\r\\n' | sed -E 's/<!--([^-]|-[^-])*-->//g' |
    grep -Eiq "<name>$1</name>(<description>[^<]*</description>)?<value>($2)</value>"
}}"""
_NO_STORE = f"""if site_sets {STORE} 'memory|leveldb|zk|fs'; then
  echo '{_IN_A_STORE} Give queueconf its {keys.SITE_FILE}, and export again.' >&2
  exit 1
fi"""


def reload(spec: Spec, state: SaltState) -> ReloadPlan:
    """Returns the command that loads the files, and the checks to run before it.

    With a command of the user's own there is no check for a standby, which would lack the path or ticket that it may
    need.
    """
    cluster, command = read_deployment(Config(spec)), state.command or commands.REFRESH
    reads_the_file = "-refreshQueues" in command
    if cluster.has_store and reads_the_file:
        return ReloadPlan("", obstacle=_IN_A_STORE, hosts=cluster.names)
    checks, for_standbys = [], ""
    if cluster.store is None and reads_the_file:
        checks.append(_NO_STORE)
    if cluster.may_have_standbys:
        among = f" among {', '.join(cluster.names)}" if len(cluster.names) > 1 else ", if there are any"
        for_standbys = f"Now apply {state.name}.standby on each standby{among}. Else a failover undoes this change."
        if not state.command:
            checks += [] if cluster.has_standbys else [f"site_sets {HA_ENABLED} true || exit 0"]
            checks.append(_active_host_check(state.name))
    check = "\n".join([_SITE_SETS, *checks]) if checks else ""
    return ReloadPlan(command, check=check, hosts=cluster.names, for_standbys=for_standbys)


def _active_host_check(state_name: str) -> str:
    """Returns a script that fails on a standby's host.

    A refresh there would succeed, but only make the active ResourceManager read its own old file again.
    """
    return f"""active=$({commands.SHOW_STATES} | awk '$2 == "active" {{ sub(/:[0-9]+$/, "", $1); print $1 }}')
for address in $(test -z "$active" || getent ahosts "$active" | awk '{{ print $1 }}'); do
  case "$address" in 127.*) exit 0;; esac
  case " $(hostname -I) " in *" $address "*) exit 0;; esac
done
echo "The active ResourceManager is on ${{active:-no host}}, not here." >&2
echo 'Apply {state_name} where it is active, and then {state_name}.standby on each standby.' >&2
exit 1"""
