from playwright.sync_api import expect

from tests.browser.inspection import faults_of
from tests.browser.steps import answer, paste_cluster, press
from tests.web.samples import xml


def test_an_edited_file_becomes_a_draft(admin):
    def send(text):
        upload = {"name": "edited.xml", "mimeType": "text/xml", "buffer": text.encode()}
        admin.get_by_label("Upload files").set_input_files(upload)
        press(admin, "Open a draft")

    paste_cluster(admin, "alpha", xml())
    admin.goto("/clusters/alpha/upload/")
    send(xml())
    expect(admin.get_by_text("This does not differ from revision 1")).to_be_visible()
    assert faults_of(admin) == []
    send(xml().replace("streaming", "live").replace("Kept as it is.", "Ask ops first."))
    expect(admin.get_by_text("Did root.prod.streaming become root.prod.live?")).to_be_visible()
    answer(admin, "Treat it as a move")
    expect(admin.get_by_role("heading", name="Renamed root.prod.streaming to root.prod.live")).to_be_visible()
    expect(admin.locator(".diff .added")).to_have_text("+<!-- Ask ops first. -->")
    assert faults_of(admin) == []
