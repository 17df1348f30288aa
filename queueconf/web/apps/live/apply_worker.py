"""Carries out an apply in the background worker, one turn at a time.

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
from queueconf.web.apps.clusters.actions import lock_and_reload
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.live.models import (
    ACTIVE_STATES,
    IN_FLIGHT,
    Apply,
    ApplyState,
    Connection,
    StepProgress,
    connector_of,
)
from queueconf.web.apps.live.standbys import StandbyRestarts, start_times
from queueconf.web.apps.rollout.actions import mark_deployed

# How long to keep retrying a cluster that does not answer. It is longer than a failover or a restart takes.
UNREACHABLE_TIMEOUT = timedelta(minutes=10)
SHORTEST_PAUSE, LONGEST_PAUSE = timedelta(seconds=2), timedelta(seconds=30)


class _NotOurTurn(Exception):
    """The apply was stopped, or given to another task, while this one talked to the cluster."""


def schedule(apply: Apply, *, later: bool = False) -> None:
    """Queues the next turn, and saves the apply. `later` adds a pause, which grows with the step's age."""
    now = timezone.now()
    pause = min(max((now - apply.step_since) / 10, SHORTEST_PAUSE), LONGEST_PAUSE)
    apply.turn += 1
    apply.task_id = advance_apply.using(run_after=now + pause if later else None).enqueue(apply.pk, apply.turn).id
    apply.save()


def end_early(apply: Apply) -> None:
    """Marks the apply as stopped, with a remark about anything that it leaves half done."""
    remarks = []
    if apply.sending in IN_FLIGHT:
        remarks.append(f"Step {apply.step} was sent and not read back, so it may have taken effect.")
    if apply.unfinished_step:
        remarks.append(f"The standbys were not seen to restart for step {apply.step}, so a failover may fail.")
    apply.state, apply.remark = ApplyState.STOPPED, " ".join(remarks)
    apply.save()


@task(queue_name="live")
def advance_apply(apply_id: int, turn: int) -> None:
    """The background task that takes one turn. It does nothing if the apply has moved on to another."""
    if apply := Apply.objects.filter(pk=apply_id, turn=turn, state__in=ACTIVE_STATES).select_related("cluster").first():
        with suppress(_NotOurTurn):
            _Turn(apply).take()


class _Turn:
    """One turn of an apply. It holds the cluster's lock only while it decides, never while it calls the cluster."""

    def __init__(self, apply: Apply) -> None:
        self.apply, self.cluster, self.procedure = apply, apply.cluster, apply.procedure
        self.connection = Connection.objects.get(cluster=self.cluster)
        self.connector = connector_of(self.cluster)
        self.is_resend = apply.sending == StepProgress.UNANSWERED

    def take(self) -> None:
        try:
            reading = self._read()
            with self._locked():
                step = self._decide(reading)
                if step:
                    self._record_sending(step, reading.address)
            if step:
                self._send(step, reading.address)
        except ClusterError as error:
            with self._locked():
                self._retry_or_halt(error)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with transaction.atomic():
            lock_and_reload(self.cluster)
            current = Apply.objects.filter(pk=self.apply.pk, turn=self.apply.turn, state__in=ACTIVE_STATES).first()
            if current is None:
                raise _NotOurTurn
            self.apply = current
            yield

    def _read(self) -> ClusterReading:
        began = timezone.now()
        reading = self.connector.read(self.connection.endpoint)
        self.connection.save_attempt(**self.connection.set_attempt(began, reading))
        return reading

    def _decide(self, reading: ClusterReading) -> ProcedureStep | None:
        """Moves the apply on as far as the reading allows. Returns the step to send now, if there is one."""
        apply, steps = self.apply, self.procedure.moves
        after = self.procedure.keys_after(apply.step)
        if apply.sending == StepProgress.ACCEPTED:
            if reading.keys != after:
                self._halt(
                    f"Step {apply.step} was accepted, but does not read back. {self._describe_mismatch(after, reading)}"
                )
                return None
            if steps[apply.steps_done].standbys:
                apply.sending = StepProgress.READ_BACK
            else:
                self._finish_step("read back")
        while True:
            is_read_back, is_complete = apply.sending == StepProgress.READ_BACK, apply.steps_done == len(steps)
            expected = self.procedure.keys_after(apply.step if is_read_back else apply.steps_done)
            # The cluster shows a step's keys while it may yet refuse them. So an unanswered step is always sent again.
            may_have_arrived = apply.sending == StepProgress.UNANSWERED and reading.keys == after
            if is_complete and reading.keys == expected:
                self._finish()
            elif apply.state == ApplyState.STOPPING:
                end_early(apply)
            elif reading.keys != expected and not may_have_arrived:
                side = "after" if is_read_back else "before"
                when = "after the last step" if is_complete else f"{side} step {apply.step}"
                self._halt(f"The cluster has drifted {when}. {self._describe_mismatch(expected, reading)}")
            elif steps[apply.steps_done].payload and not is_read_back:
                return steps[apply.steps_done] if self._check_actor() else None
            elif wait := self._describe_wait(steps[apply.steps_done], reading):
                apply.remark, apply.unreachable_since = wait, None
                schedule(apply, later=True)
            else:
                self._finish_step("saw the end of")
                continue
            return None

    def _describe_wait(self, step: ProcedureStep, reading: ClusterReading) -> str:
        """Says what the step still waits for: first the cluster, then the standbys. Returns "" if nothing."""
        wait = self.connector.describe_wait(step, reading)
        if wait or not step.standbys:
            return wait
        apply = self.apply
        apply.sending = StepProgress.READ_BACK
        if apply.standby_starts is None:
            apply.standby_starts = start_times(reading)
            self._record("await-standbys", f"awaits the standbys in step {apply.step} of {apply}")
        restarts = StandbyRestarts.since(apply.standby_starts, reading, self.procedure)
        if restarts.due:
            apply.is_vouched_for = False
        return "" if apply.is_vouched_for else str(restarts)

    def _record_sending(self, step: ProcedureStep, address: str) -> None:
        """Stores, before the request goes out, that the step may have arrived."""
        self.apply.sending = StepProgress.UNANSWERED
        self.apply.save()
        summary = f"sent step {self.apply.step} of {self.apply} to {address}, for {self.apply.actor}"
        self._record("send-step", summary, comment=step.payload)

    def _send(self, step: ProcedureStep, address: str) -> None:
        try:
            self.connector.send(self.connection.endpoint, address, step)
        except RequestDeclined as refusal:
            if not self._was_taken_earlier():
                with self._locked():
                    self.apply.sending = StepProgress.NOT_YET
                    self._halt(f"Step {self.apply.step} was not taken. {refusal}")
                return
        with self._locked():
            self.apply.sending = StepProgress.ACCEPTED
            schedule(self.apply)

    def _was_taken_earlier(self) -> bool:
        """Returns whether a step that was just refused had already been taken when it was first sent.

        The cluster serves requests in turn, so by now its keys tell.
        """
        before, after = self.procedure.keys_after(self.apply.steps_done), self.procedure.keys_after(self.apply.step)
        return self.is_resend and self._read().keys == after and after != before

    def _retry_or_halt(self, error: ClusterError) -> None:
        apply, now = self.apply, timezone.now()
        since = apply.unreachable_since or now
        may_come_back = isinstance(error, ClusterUnreachable) and now - since <= UNREACHABLE_TIMEOUT
        if not may_come_back or apply.state == ApplyState.STOPPING:
            self._halt(str(error))
            return
        if apply.unreachable_since is None:
            self._record("retry-step", f"will try step {apply.step} of {apply} again: {error}")
        apply.remark, apply.unreachable_since = f"{error} Trying again.", since
        schedule(apply, later=True)

    def _finish_step(self, verb: str) -> None:
        apply = self.apply
        self._record("finish-step", f"{verb} step {apply.step} of {apply}")
        apply.steps_done, apply.sending, apply.remark = apply.step, StepProgress.NOT_YET, ""
        apply.step_since, apply.unreachable_since = timezone.now(), None
        apply.standby_starts, apply.is_vouched_for = None, False

    def _check_actor(self) -> bool:
        """Returns whether the actor is still an admin, and pauses the apply if not."""
        actor = User.objects.get(pk=self.apply.actor_id)
        if has_role(actor, self.cluster, Role.ADMIN):
            return True
        self._halt(f"{actor} is no longer an admin of the cluster. One who is can resume it.")
        return False

    def _finish(self) -> None:
        apply = self.apply
        if self._check_actor():
            apply.state = ApplyState.DONE
            apply.save()
            self._record("finish-apply", f"finished {apply}: the cluster runs {apply.revision}")
            mark_deployed(apply.actor, apply.revision)

    def _halt(self, why: str) -> None:
        """Pauses the apply for an admin to look at, or ends it if it was being stopped."""
        apply = self.apply
        if apply.state == ApplyState.STOPPING:
            end_early(apply)
        else:
            apply.state, apply.remark = ApplyState.PAUSED, ""
        apply.remark = f"{why} {apply.remark}".strip()
        apply.save()
        self._record("halt-apply", f"halted {apply}: {apply.remark}")

    def _record(self, action: str, summary: str, comment: str = "") -> None:
        record_event(None, action, summary, cluster=self.cluster, comment=comment)

    def _describe_mismatch(self, expected: Mapping[str, str], reading: ClusterReading) -> str:
        if reading.keys is None:
            return "It no longer tells its keys."
        subjects = [difference.subject for difference in self.connector.compare_keys(expected, reading.keys)]
        return f"It differs in {format_list(subjects, most=5)}."
