"""Rebasing an upload, or past one."""

import pytest

from queueconf.core.changes.merge import Side, merge
from queueconf.core.edits import SetLayout, apply_edits
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.gridengine.scheduler import GridEngine
from queueconf.schedulers.reimporting import proposal_from_files
from tests.core.changes.merge.samples import merged, move, put
from tests.schedulers.yarn.files.samples import exported, file, imported
from tests.web.samples import xml

TEXT = xml()
BASE = imported(TEXT)
ETL = "root.prod.etl.capacity</name>"


def described(text, note="Nightly"):
    return text.replace(ETL, f"{ETL}\n    <description>{note}</description>\n    <final>true</final>")


def reworded(text, note="Ask ops first."):
    return text.replace("Kept as it is.", note)


def raised(text):
    return text.replace("<value>70<", "<value>75<")


def renamed(text):
    return text.replace("prod.streaming.", "prod.live.").replace(",streaming", ",live")


def etl_renamed(text):
    return text.replace(">yarn.scheduler.capacity.root.prod.etl.", ">yarn.scheduler.capacity.root.prod.batch.").replace(
        "etl,", "batch,", 1
    )


def upload(text):
    return proposal_from_files([file(text)], BASE, proposal_from_files([file(text)], BASE).possible_moves).edits


CASES = {
    "a value": (upload(described(TEXT)), [put("root.prod.etl", "capacity", "75")], raised(described(TEXT))),
    "a rename": (upload(described(TEXT)), [move("root.prod.etl", "root.prod.batch")], etl_renamed(described(TEXT))),
    "another comment": (upload(described(TEXT)), upload(reworded(TEXT)), reworded(described(TEXT))),
    "a comment, and the value beside ours": (
        upload(described(TEXT)),
        upload(raised(reworded(TEXT))),
        raised(reworded(described(TEXT))),
    ),
    "a comment and a rename": (
        upload(described(TEXT)),
        upload(renamed(reworded(TEXT))),
        renamed(reworded(described(TEXT))),
    ),
}


@pytest.mark.parametrize(("one", "other", "wanted"), CASES.values(), ids=CASES)
def test_both_sides_keep_what_they_changed(one, other, wanted):
    for own, published in ((one, other), (other, one)):
        result = merged([own], published, base=BASE)
        assert (result.conflicts, exported(result.spec).decode()) == ([], wanted)


@pytest.mark.parametrize(("side", "note"), [(Side.OURS, "Ours"), (Side.THEIRS, "Theirs")])
def test_a_choice_settles_only_the_lines_that_both_changed(side, note):
    own, published = upload(described(reworded(TEXT, "Ours"))), upload(reworded(TEXT, "Theirs") + "<!-- End -->\n")
    [conflict] = merged([own], published, base=BASE).conflicts
    assert (conflict.base, conflict.ours) == ("<!-- Kept as it is. -->\n", "<!-- Ours -->\n")
    result = merged([own], published, {conflict.id: side}, base=BASE)
    assert exported(result.spec).decode() == described(reworded(TEXT, note)) + "<!-- End -->\n"


def test_lines_that_merge_into_other_values_are_a_conflict():
    start = "  <property>\n    <name>yarn.scheduler.capacity.root."
    winner = f"{start}default.capacity</name>\n    <value>10</value>\n  </property>\n"
    loser = "<property name='yarn.scheduler.capacity.root.default.capacity' value='1'/>\n"
    own = upload(TEXT.replace(f"{start}users.capacity", f"{loser}{start}users.capacity"))
    published = upload(TEXT.replace(winner, "").replace("<configuration>\n", f"<configuration>\n{winner}"))
    result = merged([own], published, base=BASE)
    assert [each.subject for each in result.conflicts] == ["the comments and layout"]
    assert result.spec.queues["root.default"].set == {"capacity": "10"}


def test_the_files_of_two_grid_engine_queues_are_both_kept():
    engine = GridEngine()
    base = engine.example()
    files = engine.write(base)
    wanted = {name: b"# Edited by hand\n" + files[name] for name in ("long.q.queue", "short.q.queue")}
    own, published = (proposal_from_files([InputFile("pasted", data)], base).edits for data in wanted.values())
    result = merge(engine, base, [own], apply_edits(base, published), published, {})
    assert (result.conflicts, engine.write(result.spec)) == ([], files | wanted)


def test_a_stored_comment_is_not_judged_for_secrets_again():
    def stored(text):
        main = BASE.files[0].model_copy(update={"text": text + "<!-- password: hunter2 -->\n"})
        return [SetLayout(files=(main,))]

    base = apply_edits(BASE, stored(TEXT))
    result = merged([stored(described(TEXT))], stored(reworded(TEXT)), base=base)
    wanted = reworded(described(TEXT)) + "<!-- password: hunter2 -->\n"
    assert (result.conflicts, exported(result.spec).decode()) == ([], wanted)
