import pytest

from queueconf.core.simulation.job_replay import read_jobs
from queueconf.core.spec.events import Submission
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.workloads.submissions import read_submissions
from tests.schedulers.yarn.files.samples import YARN

LISTS = {
    "csv": 'user,groups,queue\nu1,"staff,bi",root.bi\n007,,\n',
    "spreadsheet": "\ufeffJobs;;\r\n\r\nUser;Group;Queue;\r\nu1;staff,bi;root.bi;\r\n;;;\r\n007;;;\r\n",
    "tabs": "queue\tuser\tgroups\nroot.bi\tu1\tstaff|bi\n\t007\n",
    "joined exports": "user,groups,queue\nu1, staff;bi , root.bi\nuser,groups,queue\n007",
    "json": '[{"user": "u1", "groups": ["staff", " bi"], "queue": "root.bi"}, {"user": "007", "queue": null}]',
    "yaml": "# jobs\n- {user: u1, groups: [staff, bi], queue: root.bi}\n- user: 007\n",
    "wrapped yaml": "submissions:\n- {user: u1, groups: 'staff,bi', queue: root.bi}\n- user: 007\n",
}


def read(text):
    return list(read_submissions(InputFile("jobs", text.encode())))


@pytest.mark.parametrize("form", LISTS)
def test_every_form_gives_the_same_list(form):
    assert read(LISTS[form]) == [Submission(user="u1", groups=("staff", "bi"), queue="root.bi"), Submission(user="007")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "The file is empty"),
        ("user,groups\n", "holds no submissions"),
        ("u1,staff\n", "No heading row"),
        ("user,groups\nu1,staff,bi\n", "line 2: This row has a cell with no heading"),
        ("user,queu\nu1,bi\n", "line 1: “queu” is not one of .* Did you mean queue"),
        ("user,groups,group\n", "groups is there twice"),
        ("user,groups\n,staff\n", "line 2: The submission has no user"),
        ('user,groups\nu1,"staff\n', "not valid CSV"),
        ("user\nu1\u200b\n", "invisible character"),
        ("```\nuser\nu1\n```", "code fence"),
        ('["u1"]', "Item 1 should have keys"),
        ('[{"user": ["u1"]}]', "item 1: user"),
    ],
)
def test_a_mistake_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_list_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("queueconf.core.workloads.submissions.MAX_SUBMISSIONS", 2)
    assert len(read("user\na\nb\n")) == 2
    with pytest.raises(InputError, match="limit of 2 submissions"):
        read("user\na\nb\nc\n")


def test_a_list_may_ask_for_a_label_and_a_container():
    [job] = read('user,label,container\nu1,gpu,"memory-mb=4096,vcores=2"\n')
    assert (job.label, job.container) == ("gpu", "memory-mb=4096,vcores=2")
    with pytest.raises(InputError, match="line 2: “large” is not an amount"):
        read("user,container\nu1,large\n")


def test_a_group_keeps_its_spaces_and_a_lone_one_gets_a_note():
    jobs, [note] = read_jobs(YARN, InputFile("jobs", b'user,groups\nu1,Domain Users\nu2,"Domain Users, bi"\n'))
    assert [job.groups for job in jobs] == [("Domain Users",), ("Domain Users", "bi")]
    assert "“Domain Users”" in note
    assert "one group" in note


@pytest.mark.parametrize(
    "text",
    [
        "Username,Queue Name,Remarks\nu1,root.bi,month end\n",
        "Remarks;user_name;QUEUE\nmonth end;u1;root.bi\n",
        '[{"userName": "u1", "queue": "root.bi", "Remarks": "month end"}]',
    ],
)
def test_other_headings_are_read_and_an_extra_column_is_ignored_with_a_note(text):
    jobs, [note] = read_jobs(YARN, InputFile("jobs", text.encode()))
    assert [(job.user, job.queue) for job in jobs] == [("u1", "root.bi")]
    assert "“Remarks” is ignored" in note
