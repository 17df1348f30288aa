import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.core.workloads.jobs import Job
from queueconf.web.apps.job_replay import actions
from tests.web.html import answer, press, text_of
from tests.web.samples import xml

PAGE = "/clusters/alpha/latest/simulate/many/"


def test_a_list_is_saved_run_by_a_viewer_and_deleted(cast, editor, viewer):
    upload = SimpleUploadedFile("monday.csv", 'user,groups,application\nu1,"a,b","two\nlines é"\n'.encode())
    address = editor.post(PAGE, {"upload": upload})["Location"]
    assert cast.cluster.job_lists.get().jobs == [Job("u1", ("a", "b"), application="two\nlines é")]
    assert "monday.csv 1 job" in text_of(viewer.get(address))
    answer(editor, press(editor, editor.get(PAGE), "Delete"), "Delete")
    assert "no such list" in text_of(viewer.get(address, follow=True))
    assert [str(each) for each in cast.cluster.events.filter(actor="editor1").order_by("pk")] == [
        "editor1 added the list “monday.csv” of 1 job",
        "editor1 deleted the list “monday.csv”",
    ]


def test_a_bad_list_comes_back_with_its_line(cast, editor):
    page = editor.post(PAGE, {"name": "Monday", "pasted": "user,groups\n,staff"})
    assert page.status_code == 422
    assert "At line 2: The submission has no user. That line reads: ,staff" in text_of(page)
    assert text_of(page, "//textarea") == "user,groups ,staff"
    assert editor.post(PAGE).status_code == 422
    assert not cast.cluster.job_lists.exists()


def test_only_editors_add_and_delete(cast, viewer):
    saved = actions.add_job_list(cast.editor, cast.cluster, "Monday", [Job("u1")])
    assert viewer.post(PAGE, {"delete": saved.pk}).status_code == 403
    with pytest.raises(PermissionDenied):
        actions.add_job_list(cast.viewer, cast.cluster, "Tuesday", [Job("u1")])
    with pytest.raises(PermissionDenied):
        actions.delete_job_list(cast.viewer, cast.cluster, saved.pk)


def test_the_list_of_another_cluster_is_out_of_reach(cast, editor):
    other = cast.other_cluster(xml())
    saved = actions.add_job_list(cast.site_admin, other, "Theirs", [Job("u1")])
    assert "Theirs" not in text_of(editor.get(PAGE, {"list": saved.pk}, follow=True))
    editor.post(PAGE, {"delete": saved.pk})
    assert other.job_lists.exists()
