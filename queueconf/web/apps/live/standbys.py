"""Tells whether the standby ResourceManagers were restarted after a step that only the active one took up.

queueconf cannot restart one. It notes when each had started, and then looks for a later time.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils import timezone

from queueconf.core.protocols.live import ClusterReading, Procedure
from queueconf.core.text.words import format_list


def start_times(reading: ClusterReading) -> dict[str, int]:
    """Returns when each standby started, in milliseconds, by its address. One that does not answer counts as now."""
    now = int(timezone.now().timestamp() * 1000)
    others = (member for member in reading.members if member.address != reading.address and member.role != "active")
    return {member.address: member.started or now for member in others}


@dataclass(frozen=True)
class StandbyRestarts:
    """What a reading shows of the restarts that an apply waits for. As text, it says what is still awaited."""

    # The addresses of the standbys that have not been restarted.
    due: tuple[str, ...]
    # A sentence for each standby whose restart queueconf cannot see. An admin must confirm those.
    doubts: tuple[str, ...]

    @classmethod
    def since(cls, times: Mapping[str, int], reading: ClusterReading, procedure: Procedure) -> "StandbyRestarts":
        members = {member.address: member for member in reading.members}
        due, doubts = [], []
        for address, started in times.items():
            member = members.get(address)
            if member is None or not member.role:
                doubts.append(f"{address} does not answer.")
            elif member.role == "active":
                # Becoming active sets a new start time too.
                doubts.append(f"{address} has become active, and it is unknown whether it was restarted first.")
            elif member.started <= started:
                due.append(address)
        if len(times) < max(1, len(procedure.hosts) - 1):
            which = "every standby" if times else "a standby"
            doubts.append(f"queueconf has no address that leads to {which}, so it cannot see the restart.")
        return cls(tuple(due), tuple(doubts))

    @property
    def are_all_seen(self) -> bool:
        return not self.due and not self.doubts

    def __str__(self) -> str:
        waiting = [f"Waiting for a restart of {format_list(self.due)}."] if self.due else []
        return " ".join([*waiting, *self.doubts])
