import json
from pathlib import Path

import pytest

from tests.cli.conftest import FILES
from tests.schedulers.yarn.files.samples import full, xml
from tests.web.pages.preview.job_replay.samples import AN_IDLE_HOUR, EXPIRING_SITE, apps_reply
from tests.web.samples import site_xml


def jobs_of(result):
    return json.loads(result.stdout)["submissions"]


def test_one_job_asks_for_a_label_and_a_container(run):
    [job] = jobs_of(run("simulate good.xml --user u1 --label gpu --container memory-mb=2048,vcores=1 --json"))
    assert (job["label"], job["container"]) == ("gpu", "memory-mb=2048,vcores=1")
    assert run("simulate good.xml --user u1 --container large").exit_code == 2


def test_groups_come_from_a_file(run):
    Path("groups").write_text("staff:x:1:u1,u2\n")
    Path("jobs.csv").write_text("user,groups\nu1,\nu2,own\nu3,\n")
    result = run("simulate dynamic.xml --submissions jobs.csv --user-groups groups --json")
    assert [(job["groups"], job["unknown_user"]) for job in jobs_of(result)] == [
        (["staff"], False),
        (["own"], False),
        ([], True),
    ]
    assert "Unknown users, run with no groups: u3." in result.stderr
    assert "Assumed for u1:" in result.stderr


def test_a_reply_asks_for_its_queues_only_with_the_flag(run):
    Path("apps.json").write_text(apps_reply(("u2", "etl", 9, 10), ("u1", "root.bi", 0, 5)))
    assert run("simulate good.xml --submissions apps.json").stdout.startswith("u1 → rejected (recorded in root.bi)\n")
    result = run("simulate good.xml --submissions apps.json --recorded-queue --json")
    assert result.exit_code == 0
    assert [(job["recorded_queue"], job["placed"]) for job in jobs_of(result)] == [
        ("root.bi", "root.bi"),
        ("etl", "root.etl"),
    ]
    assert run("simulate good.xml --user u1 --recorded-queue").exit_code == 2


def test_queues_expire_unless_jobs_never_finish(run):
    Path("apps.json").write_text(AN_IDLE_HOUR)
    Path("site.xml").write_text(site_xml(EXPIRING_SITE))
    command = "simulate dynamic.xml --site site.xml --submissions apps.json"
    assert "Expired: root.users.u1\n\nu2 → root.users.u2\n" in run(command).stdout
    expired = [json.loads(run(f"{command} --json {more}").stdout)["expired"] for more in ("", "--finish never")]
    assert expired == [["root.users.u1"], []]


@pytest.mark.parametrize(
    ("values", "options", "outcome", "status"),
    [
        ({}, "", "accepted", 0),
        ({"root.bi.state": "STOPPED"}, "", "rejected", 1),
        ({"root.bi.max-parallel-apps": "0"}, "", "never-starts", 1),
        ({}, "--container memory-mb=32768", "cannot-tell", 2),
        ({"root.acl_submit_applications": " ", "root.acl_administer_queue": " "}, "", "cannot-tell", 2),
        ({"root.etl.capacity": "${share}"}, "", "cannot-tell", 2),
    ],
)
def test_only_a_job_that_surely_runs_exits_with_0(run, values, options, outcome, status):
    Path("new.xml").write_text(xml(full(FILES["good.xml"] | values)))
    command = f"simulate new.xml --user u1 --queue bi {options}"
    result = run(f"{command} --json")
    assert (jobs_of(result)[0]["outcome"], result.exit_code, run(command).exit_code) == (outcome, status, status)


def test_a_group_with_a_space_is_one_group(run):
    Path("new.xml").write_text(xml(full(FILES["good.xml"] | {"queue-mappings": "g:Domain Users:root.bi"})))
    result = run("simulate new.xml --user u1 --groups 'Domain Users'")
    assert result.stdout.startswith("u1 → root.bi\n")
    assert "“Domain Users” is read as one group" in result.stderr


def test_simulate_one_job(run):
    placed = run("simulate dynamic.xml --user u1 --groups staff")
    assert placed.exit_code == 0
    assert placed.stdout.startswith("u1 → root.users.u1\n")
    assert "What root.users.u1 gets" in placed.stdout
    rejected = run("simulate good.xml --user u1 --queue none")
    assert rejected.exit_code == 1
    assert rejected.stdout.startswith("u1 → rejected\n")


def test_simulate_a_list_in_order(run):
    Path("jobs.csv").write_text("user\nu1\nu2\nu1\n")
    jobs = json.loads(run("simulate dynamic.xml --submissions jobs.csv --json").stdout)["submissions"]
    assert [(job["placed"], job["created"], job["values"]["absolute-capacity"]["value"]) for job in jobs] == [
        ("root.users.u1", ["root.users.u1"], 25),
        ("root.users.u2", ["root.users.u2"], 12.5),
        ("root.users.u1", [], 12.5),
    ]


def test_simulate_says_when_the_scheduler_would_not_start(run):
    result = run("simulate bad.xml --user u1 --queue bi")
    assert result.exit_code == 1
    assert "would not start" in result.stderr
