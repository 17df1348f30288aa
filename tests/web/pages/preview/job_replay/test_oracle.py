from tests.oracle.yarn.case import Case
from tests.web.pages.preview.job_replay.samples import add_list, csv_rows
from tests.web.samples import setting, xml

LIMIT = "auto-queue-creation-v2.max-queues"
USERS = ["u1", "etl-bot", "u2", "u3", "u1", "u3"]


def test_both_sides_of_a_comparison_are_what_hadoop_does(cast, editor, resource_manager):
    def placed(conf):
        stages = Case(conf, steps=[{"user": user, "groups": ["staff"]} for user in USERS]).ask(resource_manager())
        return [stage.get("placed") or "" for stage in stages[1:]]

    before, after = placed(xml()), placed(xml({f"root.users.{LIMIT}": "2"}))
    draft = cast.draft(setting("2", "root.users", LIMIT))
    address = add_list(editor, "user,groups\n" + "".join(f"{user},staff\n" for user in USERS), draft.at)
    rows = csv_rows(editor, address)
    assert ([row["placed on base"] for row in rows], [row["placed"] for row in rows]) == (before, after)
    moved = [str(at + 1) for at in range(len(USERS)) if before[at] != after[at]]
    assert moved
    assert [row["job"] for row in csv_rows(editor, address + "&show=moved")] == moved
