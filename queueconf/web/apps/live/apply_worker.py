"""The worker's part of an apply.

A turn reads the cluster, sends at most one step, and leaves a task for the next turn. So a wait holds up no other
cluster, and whichever worker comes next knows from the database and the cluster where things stand.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django_tasks import task

from queueconf.core.protocols.live import (
    ClusterError,
    ClusterReading,
    ClusterUnreachable,
    ProcedureStep,
    RequestDeclined,
)
from queueconf.core.text.words import format_list
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.access import has_role
from queueconf.web.apps.clusters.actions import locked
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.live import reading_actions
from queueconf.web.apps.live.models import AT_WORK, Apply, ApplyState, Connection, StepProgress, connector_of
from queueconf.web.apps.live.standbys import StandbyRestarts, start_times
from queueconf.web.apps.rollout.deployed import mark_deployed

# Longer than a failover or a restart takes.
UNREACHABLE_TIMEOUT = timedelta(minutes=10)
SHORTEST_PAUSE, LONGEST_PAUSE = timedelta(seconds=2), timedelta(seconds=30)


class _NotOurTurn(Exception):
    pass


def schedule(apply: Apply, *, later: bool = False) -> None:
    """Saves it too. The longer a step has taken, the less often it is looked at."""
    now = timezone.now()
    pause = min(max((now - apply.step_since) / 10, SHORTEST_PAUSE), LONGEST_PAUSE)
    apply.turn += 1
    apply.task_id = advance_apply.using(run_after=now + pause if later else None).enqueue(apply.pk, apply.turn).id
    apply.save()


def end_early(apply: Apply) -> None:
    remarks = []
    if apply.sending in (StepProgress.UNANSWERED, StepProgress.ACCEPTED):
        remarks.append(f"Step {apply.step} was sent and not read back, so it may have taken effect.")
    if apply.unfinished_move:
        remarks.append(f"The standbys were not seen to restart for step {apply.step}, so a failover may fail.")
    apply.state, apply.remark = ApplyState.STOPPED, " ".join(remarks)
    apply.save()


@task(queue_name="live")
def advance_apply(apply_id: int, turn: int) -> None:
    if apply := Apply.objects.filter(pk=apply_id, turn=turn, state__in=AT_WORK).select_related("cluster").first():
        with suppress(_NotOurTurn):
            _Turn(apply).take()


class _Turn:
    def __init__(self, apply: Apply) -> None:
        self.apply, self.cluster, self.procedure = apply, apply.cluster, apply.procedure
        self.connection = Connection.objects.get(cluster=self.cluster)
        self.connector = connector_of(self.cluster)
        self.is_repeat = apply.sending == StepProgress.UNANSWERED

    def take(self) -> None:
        try:
            reading = self._read()
            with self._locked():
                move = self._go_on(reading)
            if move:
                self._send(move, reading.address)
        except ClusterError as error:
            with self._locked():
                self._meet(error)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with transaction.atomic():
            locked(self.cluster)
            ours = Apply.objects.filter(pk=self.apply.pk, turn=self.apply.turn, state__in=AT_WORK).first()
            if ours is None:
                raise _NotOurTurn
            self.apply = ours
            yield

    def _read(self) -> ClusterReading:
        began = timezone.now()
        reading = self.connector.read(self.connection.endpoint)
        reading_actions.keep(self.connection, reading_actions.note(self.connection, began, reading))
        return reading

    def _go_on(self, reading: ClusterReading) -> ProcedureStep | None:
        """Gives the move to send now."""
        apply, moves = self.apply, self.procedure.moves
        after = self.procedure.keys_after(apply.step)
        if apply.sending == StepProgress.ACCEPTED:
            if reading.keys != after:
                self._halt(f"Step {apply.step} was accepted, but does not read back. {self._unlike(after, reading)}")
                return None
            if moves[apply.steps_done].standbys:
                apply.sending = StepProgress.READ_BACK
            else:
                self._count("read back")
        while True:
            is_in_force, is_over = apply.sending == StepProgress.READ_BACK, apply.steps_done == len(moves)
            expected = self.procedure.keys_after(apply.step if is_in_force else apply.steps_done)
            # A step's keys show while the cluster may yet refuse it. So one without an answer is always sent again.
            may_be_ours = apply.sending == StepProgress.UNANSWERED and reading.keys == after
            if is_over and reading.keys == expected:
                self._finish()
            elif apply.state == ApplyState.STOPPING:
                end_early(apply)
            elif reading.keys != expected and not may_be_ours:
                when = "after the last step" if is_over else f"{'after' if is_in_force else 'before'} step {apply.step}"
                self._halt(f"The cluster has drifted {when}. {self._unlike(expected, reading)}")
            elif (move := moves[apply.steps_done]).payload and not is_in_force:
                return self._announced(move, reading) if self._may_act() else None
            elif awaited := self.connector.describe_wait(move, reading) or self._awaited_standbys(move, reading):
                apply.remark, apply.unreachable_since = awaited, None
                schedule(apply, later=True)
            else:
                self._count("saw the end of")
                continue
            return None

    def _awaited_standbys(self, move: ProcedureStep, reading: ClusterReading) -> str:
        if not move.standbys:
            return ""
        apply = self.apply
        apply.sending = StepProgress.READ_BACK
        if apply.standby_starts is None:
            apply.standby_starts = start_times(reading)
            record_event(
                None, "await-standbys", f"awaits the standbys in step {apply.step} of {apply}", cluster=self.cluster
            )
        restarts = StandbyRestarts.since(apply.standby_starts, reading, self.procedure)
        if restarts.due:
            apply.is_vouched_for = False
        return "" if apply.is_vouched_for else str(restarts)

    def _announced(self, move: ProcedureStep, reading: ClusterReading) -> ProcedureStep:
        self.apply.sending = StepProgress.UNANSWERED
        self.apply.save()
        summary = f"sent step {self.apply.step} of {self.apply} to {reading.address}, for {self.apply.actor}"
        record_event(None, "send-step", summary, cluster=self.cluster, comment=move.payload)
        return move

    def _send(self, move: ProcedureStep, address: str) -> None:
        try:
            self.connector.send(self.connection.endpoint, address, move)
        except RequestDeclined as refusal:
            if not self._has_arrived_before():
                with self._locked():
                    self.apply.sending = StepProgress.NOT_YET
                    self._halt(f"Step {self.apply.step} was not taken. {refusal}")
                return
        with self._locked():
            self.apply.sending = StepProgress.ACCEPTED
            schedule(self.apply)

    def _has_arrived_before(self) -> bool:
        """A step may be taken once and refused the second time. Requests are served in turn, so now the keys tell."""
        before, after = self.procedure.keys_after(self.apply.steps_done), self.procedure.keys_after(self.apply.step)
        return self.is_repeat and self._read().keys == after != before

    def _meet(self, error: ClusterError) -> None:
        apply, now = self.apply, timezone.now()
        since = apply.unreachable_since or now
        if (
            not isinstance(error, ClusterUnreachable)
            or now - since > UNREACHABLE_TIMEOUT
            or apply.state == ApplyState.STOPPING
        ):
            self._halt(str(error))
            return
        if apply.unreachable_since is None:
            record_event(
                None, "retry-step", f"will try step {apply.step} of {apply} again: {error}", cluster=self.cluster
            )
        apply.remark, apply.unreachable_since = f"{error} Trying again.", since
        schedule(apply, later=True)

    def _count(self, deed: str) -> None:
        apply = self.apply
        record_event(None, "finish-step", f"{deed} step {apply.step} of {apply}", cluster=self.cluster)
        apply.steps_done, apply.sending, apply.remark = apply.step, StepProgress.NOT_YET, ""
        apply.step_since, apply.unreachable_since = timezone.now(), None
        apply.standby_starts, apply.is_vouched_for = None, False

    def _may_act(self) -> bool:
        actor = User.objects.get(pk=self.apply.actor_id)
        if not (may := has_role(actor, self.cluster, Role.ADMIN)):
            self._halt(f"{actor} is no longer an admin of the cluster. One who is can resume it.")
        return may

    def _finish(self) -> None:
        apply = self.apply
        if self._may_act():
            apply.state = ApplyState.DONE
            apply.save()
            record_event(
                None, "finish-apply", f"finished {apply}: the cluster runs {apply.revision}", cluster=self.cluster
            )
            mark_deployed(apply.actor, apply.revision)

    def _halt(self, why: str) -> None:
        apply = self.apply
        if apply.state == ApplyState.STOPPING:
            end_early(apply)
        else:
            apply.state, apply.remark = ApplyState.PAUSED, ""
        apply.remark = f"{why} {apply.remark}".strip()
        apply.save()
        record_event(None, "halt-apply", f"halted {apply}: {apply.remark}", cluster=self.cluster)

    def _unlike(self, expected: Mapping[str, str], reading: ClusterReading) -> str:
        if reading.keys is None:
            return "It no longer tells its keys."
        subjects = [each.subject for each in self.connector.compare_keys(expected, reading.keys)]
        return f"It differs in {format_list(subjects, most=5)}."
