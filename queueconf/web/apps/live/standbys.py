"""Whether the standbys were restarted after a step that left them behind.

queueconf cannot restart one. It notes when each had started, and then looks for a later time.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils import timezone

from queueconf.core.protocols.live import ClusterReading, Procedure
from queueconf.core.text.words import format_list


def start_times(reading: ClusterReading) -> dict[str, int]:
    """By each standby's address. One that does not answer must start later than now."""
    now = int(timezone.now().timestamp() * 1000)
    others = (each for each in reading.members if each.address != reading.address and each.role != "active")
    return {each.address: each.started or now for each in others}


@dataclass(frozen=True)
class StandbyRestarts:
    # The standbys that still run as they did.
    due: tuple[str, ...]
    # A sentence for each that queueconf cannot see. An admin's word settles those.
    doubts: tuple[str, ...]

    @classmethod
    def since(cls, times: Mapping[str, int], reading: ClusterReading, procedure: Procedure) -> "StandbyRestarts":
        members = {each.address: each for each in reading.members}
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
    def are_seen(self) -> bool:
        return not self.due and not self.doubts

    def __str__(self) -> str:
        waiting = [f"Waiting for a restart of {format_list(self.due)}."] if self.due else []
        return " ".join([*waiting, *self.doubts])
