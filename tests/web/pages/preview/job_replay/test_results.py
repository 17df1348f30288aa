import pytest

from queueconf.core.edits import SetSite, SetValue
from queueconf.core.spec.model import Address, Section, Site
from queueconf.schedulers.yarn.simulate.simulation import YarnSimulation
from queueconf.web.apps.job_replay.models import JobList
from queueconf.web.apps.results.models import Result
from tests.web.html import parsed, text_of
from tests.web.pages.preview.job_replay.samples import AN_IDLE_HOUR, EXPIRING_SITE, add_list, apps_reply, csv_rows
from tests.web.samples import setting, xml

RULES = Address(section=Section.SETTINGS, name="queue-mappings")


def jobs_on(page):
    return [" ".join(row.text_content().split()) for row in parsed(page).xpath("//*[@id='jobs']//tbody/tr")]


def test_rejected_jobs_come_first_and_one_cause_counts_once(cast, editor):
    draft = cast.draft(setting("1", "root.users", "auto-queue-creation-v2.max-queues"))
    address = add_list(editor, "user,groups\nu1,a\nu2,a\nu3,a\netl-bot,a\n", draft.at)
    page = editor.get(address)
    assert [row.split()[1] for row in jobs_on(page)] == ["u2", "u3", "u1", "etl-bot"]
    assert "Accepted 2 was 4 Rejected 2 was 0 Queues created 1 was 3" in text_of(page, "//*[@id='summary']")
    assert text_of(page, "//*[@id='causes']//a").endswith("likewise 1 more user 2")
    assert "root.users.u2 1 → 0" in text_of(page, "//*[@id='by-queue']")
    narrowed = [editor.get(address + each) for each in ("&cause=2", "&queue=root.users.u3", "&find=ETL")]
    assert [[row.split()[0] for row in jobs_on(each)] for each in narrowed] == [["2", "3"], ["3"], ["4"]]


def test_a_draft_lists_the_jobs_that_would_move_with_both_traces(cast, editor):
    draft = cast.draft([SetValue(at=RULES, value="u:etl-bot:root.prod.streaming,u:%user:root.users.%user")])
    address = add_list(editor, "user,groups\nu1,a\netl-bot,a\n", draft.at) + "&show=moved"
    assert jobs_on(editor.get(address)) == ["2 etl-bot root.prod.etl root.prod.streaming"]
    page = editor.get(address + "&job=2")
    assert "Accepted in root.prod.streaming On revision 1" in text_of(page, "//*[@id='trace']")
    assert "/revisions/1/" in parsed(page).xpath("//*[@id='trace']/ol[2]//a/@href")[0]
    [row] = csv_rows(editor, address)
    assert (row["placed on base"], row["placed"], row["moves"]) == ("root.prod.etl", "root.prod.streaming", "yes")


def test_groups_come_from_the_list_then_from_the_table(cast, editor):
    draft = cast.draft([SetValue(at=RULES, value="g:ops:root.prod.etl")])
    address = add_list(editor, "user,groups\nu1,other\nu1,\nu2,\n", draft.at)
    assert "2 unknown users: u1, u2" in text_of(editor.get(address))
    editor.post("/clusters/alpha/groups/", {"pasted": "ops:x:1:u1"})
    assert "1 unknown user: u2" in text_of(editor.get(address))
    assert [(row["placed"], row["unknown user"]) for row in csv_rows(editor, address)] == [
        ("root.default", ""),
        ("root.prod.etl", ""),
        ("root.default", "yes"),
    ]


def test_a_reply_is_replayed_with_and_without_its_queues_and_times(cast, editor):
    draft = cast.draft([SetValue(at=RULES, value=""), *setting("1", name="maximum-applications")])
    address = add_list(editor, apps_reply(("u1", "etl", 0, 5), ("u2", "etl", 1, 2), ("u3", "etl", 6, 7)), draft.at)

    def placed(options):
        return [row["placed"] for row in csv_rows(editor, address + options)]

    assert placed("") == ["root.default"] * 3
    assert placed("&ask=recorded") == ["root.prod.etl", "", "root.prod.etl"]
    assert placed("&ask=recorded&finish=never") == ["root.prod.etl", "", ""]
    assert placed("&ask=recorded&finish=at-once") == ["root.prod.etl"] * 3
    [strayed] = jobs_on(editor.get(address + "&ask=recorded&show=strayed"))
    assert strayed.endswith("root.prod.etl is full recorded in etl")


def test_a_long_run_is_the_workers_and_shows_its_progress(editor, monkeypatch, worker):
    monkeypatch.setattr("queueconf.web.apps.job_replay.results.TRACES_IN_A_BLOCK", 2)
    address = add_list(editor, "user\nu1\nu2\nu3\nu4\nu5\n")
    with worker.at_hand():
        editor.get("/clusters/alpha/latest/problems/")

    def progress():
        return parsed(editor.get(address, headers={"HX-Target": "run"})).xpath("//progress/@value")

    assert progress() == ["0"]
    Result.objects.filter(kind="PlayJobs").update(progress=0.4)
    assert progress() == ["40"]
    assert "40% done." in text_of(editor.get(address))
    assert worker.work() == ["PlayJobs"]
    assert len(jobs_on(editor.get(address))) == 5
    for number in range(1, 6):
        trace = text_of(editor.get(f"{address}&job={number}"), "//*[@id='trace']")
        assert trace.endswith(f"Accepted in root.users.u{number}")


def test_a_run_that_failed_does_not_pass_for_done(editor, monkeypatch):
    address, submit = add_list(editor, "user\nu1\nu2\n"), YarnSimulation.submit
    with monkeypatch.context() as patch:
        patch.setattr(YarnSimulation, "submit", lambda self, job: submit(self, job) if job.user == "u1" else 1 / 0)
        with pytest.raises(ZeroDivisionError):
            editor.get(address)
    assert [row["placed"] for row in csv_rows(editor, address)] == ["root.users.u1", "root.users.u2"]


def test_a_replay_stops_when_its_list_is_deleted(editor, monkeypatch):
    address, submit, played = add_list(editor, "user\nv1\nv2\nv3\n"), YarnSimulation.submit, []

    def delete_meanwhile(self, job):
        played.append(job.user)
        JobList.objects.all().delete()
        return submit(self, job)

    monkeypatch.setattr("queueconf.web.apps.job_replay.run.LOOK_SECONDS", 0)
    monkeypatch.setattr(YarnSimulation, "submit", delete_meanwhile)
    assert "was removed before all the jobs had run" in text_of(editor.get(address, follow=True))
    assert played == ["v1"]


def test_text_stays_text(editor):
    address = add_list(editor, "user,application\n<i>u1</i>,=1+1\n")
    assert "<i>u1</i>" in jobs_on(editor.get(address))[0]
    assert csv_rows(editor, address)[0]["application"] == "'=1+1"


def test_any_address_gives_a_page(editor):
    names = ("ask", "finish", "show", "cause", "queue", "find", "page", "job", "causes", "queues", "made")
    address = add_list(editor, "user\nu1\n")
    for value in ("-1", "99", "%00", "moved"):
        assert editor.get(address + "".join(f"&{name}={value}" for name in names)).status_code == 200


def test_a_broken_configuration_is_neither_run_nor_compared_with(cast, site_admin):
    cast.cluster = cast.other_cluster(xml({"root.default.capacity": "5"}))
    address = add_list(site_admin, "user\nu1\n", cluster="beta")
    assert "would not start with this" in text_of(site_admin.get(address), "//h1")
    draft = cast.draft(setting("10", "root.default", "capacity"), by=cast.site_admin)
    assert "nothing to compare with" in text_of(site_admin.get(address.replace("latest", draft.at)))


def test_queues_expire_between_recorded_jobs(cast, editor):
    address = add_list(editor, AN_IDLE_HOUR)
    assert "Idle dynamic queues are not removed" in text_of(editor.get(address), "//*[@id='by-queue']")
    draft = cast.draft([SetSite(site=Site(set=EXPIRING_SITE))])
    page = editor.get(address.replace("latest", draft.at) + "&made=expired")
    assert "Queues expired 1 was 0" in text_of(page, "//*[@id='summary']")
    assert text_of(page, "//*[@aria-label='By queue']") == "root.users.u1 created expired 1"


def test_a_download_can_be_saved_as_a_list_again(cast, editor):
    draft = cast.draft(setting("STOPPED", name="state"))
    jobs = 'user,groups,application\nu1,Domain Users,-x\netl-bot,"a,b c",=load\n'
    download = editor.get(add_list(editor, jobs, draft.at) + "&csv=yes").getvalue().decode()
    page = editor.post("/clusters/alpha/latest/simulate/many/", {"name": "again", "pasted": download}, follow=True)
    again, first = cast.cluster.job_lists.all()
    assert again.jobs == first.jobs
    assert "“outcome”" in text_of(page)
