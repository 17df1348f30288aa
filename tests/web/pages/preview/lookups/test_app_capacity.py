from tests.web.html import link_to, parsed, text_of, with_class
from tests.web.samples import setting

ROOM = "/clusters/alpha/{}/simulate/room/"
TILES = with_class("tiles") + "/div"


def test_the_limit_that_binds_links_to_its_setting(example, site_admin):
    page = example("room", queue="root.prod.exports")
    assert text_of(page, TILES).count("20 applications The next is pending") == 2
    opened = site_admin.get(link_to(page, "Parallel applications in the queue"))
    assert "max-parallel-apps" in text_of(opened, with_class("open"))
    assert "The cluster is idle" in text_of(page, "//*[@id='assumptions']")


def test_sizes_are_read_in_either_spelling_and_shown_rounded(example):
    page = example("room", queue="training", master="1.5g, 2 cores", count=3, container="memory-mb=3000,vcores=4")
    assert "A master of 2 GiB, 2 vcores, and 3 containers of 3 GiB, 4 vcores, on the label gpu" in text_of(page)


def test_a_queue_that_would_be_created_leaves_the_shared_tree_alone(cast, viewer):
    page = viewer.get(ROOM.format("latest"), {"queue": "root.users.u1"})
    assert "does not exist yet" in text_of(page)
    assert "25 applications assumed The next is refused" in text_of(page, TILES)
    assert "leaf-template.maximum-applications" in link_to(page, "Applications in the queue")
    assert "/templates/" in link_to(page, "Maximum resources")
    assert cast.latest.content.tree.find("root.users.u1") is None


def test_a_draft_shows_old_beside_new(cast, editor):
    cast.published(setting("7", name="max-parallel-apps"))
    draft = cast.draft(setting("3", name="max-parallel-apps"))
    page = editor.get(ROOM.format(draft.at), {"queue": "root.prod.etl"})
    assert "3 applications" in text_of(page, TILES)
    assert "was 7" in text_of(page, TILES)
    assert "3 was 7" in text_of(page, "//*[@id='limits']")


def test_leaves_are_suggested_for_what_is_typed(viewer):
    page = viewer.get(ROOM.format("latest"), {"queue": "prod", "suggest": "1"})
    assert parsed(page).xpath("//*[@id='leaves']/option/@value") == ["root.prod.etl", "root.prod.streaming"]
