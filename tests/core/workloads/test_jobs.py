from hypothesis import given
from hypothesis import strategies as st

from queueconf.core.spec.events import Finish, Submission, Wait
from queueconf.core.workloads.jobs import Job, JobEnding, JobReplay

U1, U2, U3 = (Submission(user=name) for name in ("u1", "u2", "u3"))


def recorded(user, started, finished):
    return Job(user, recorded_queue="root.a", started=started, finished=finished)


JOBS = [recorded("u1", 10_000, 70_000), recorded("u2", 20_000, 30_000), recorded("u3", 30_000, 0)]


def test_jobs_finish_at_their_recorded_times():
    events = list(JobReplay().events(JOBS, {}))
    assert events == [U1, Wait(wait=10), U2, Wait(wait=10), Finish(finish=2), U3, Wait(wait=40), Finish(finish=1)]


def test_jobs_may_finish_never_or_at_once():
    assert list(JobReplay(ending=JobEnding.NEVER).events(JOBS[:2], {})) == [U1, Wait(wait=10), U2]
    at_once = JobReplay(ending=JobEnding.AT_ONCE).events([Job("u1"), Job("u2")], {})
    assert list(at_once) == [U1, Finish(finish=1), U2, Finish(finish=2)]


def test_a_plain_list_never_finishes_and_a_record_without_times_does_at_once():
    assert list(JobReplay().events([Job("u1"), Job("u2")], {})) == [U1, U2]
    assert list(JobReplay().events([recorded("u1", 0, 0), JOBS[2]], {})) == [U1, Finish(finish=1), U3]


def test_a_job_asks_for_its_recorded_queue_only_when_told_to():
    assert [JobReplay(asks).submission(JOBS[0], {}).queue for asks in (False, True)] == ["", "root.a"]


def test_the_groups_of_a_list_beat_the_table():
    jobs = [Job("u1", ("own",)), Job("u1"), Job("u2")]
    assert [each.groups for each in JobReplay().events(jobs, {"u1": ("known",)})] == [("own",), ("known",), ()]


def test_a_recorded_queue_may_be_the_end_of_a_path():
    job = Job("u1", recorded_queue="etl")
    assert [job.differs_from_record(path) for path in ("root.prod.etl", "root.my-etl", None)] == [False, True, True]
    assert not Job("u1").differs_from_record(None)


@given(st.lists(st.tuples(st.integers(1000, 99_000), st.integers(0, 50_000)), min_size=1, max_size=20))
def test_every_event_comes_in_its_own_second(spans):
    jobs = [recorded("u1", started, started + lasts) for started, lasts in sorted(spans)]
    clock, starts, ends = jobs[0].started // 1000, [], {}
    for event in JobReplay().events(jobs, {}):
        if isinstance(event, Wait):
            clock += event.wait
        elif isinstance(event, Finish):
            assert event.finish <= len(starts)
            ends[event.finish] = clock
        else:
            starts.append(clock)
    assert starts == [job.started // 1000 for job in jobs]
    assert ends == {number: job.finished // 1000 for number, job in enumerate(jobs, 1)}
