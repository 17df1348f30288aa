"""A queued task is stored by its function's path, so tasks that wait during the upgrade must follow the functions."""

from django.apps.registry import Apps
from django.db import migrations

NEW_PATHS = {
    "queueconf.web.changes.tasks.rebase_in_review": "queueconf.web.apps.changes.actions.rebasing.rebase_in_review",
    "queueconf.web.live.turns.take_turn": "queueconf.web.apps.live.apply_worker.advance_apply",
    "queueconf.web.notices.tasks.deliver": "queueconf.web.apps.notices.tasks.deliver",
    "queueconf.web.notices.tasks.schedule_emails": "queueconf.web.apps.notices.tasks.schedule_emails",
}


def rewrite_paths(apps: Apps, schema_editor: object) -> None:
    tasks = apps.get_model("django_tasks_database", "DBTaskResult").objects
    for old, new in NEW_PATHS.items():
        tasks.filter(task_path=old).update(task_path=new)


class Migration(migrations.Migration):
    dependencies = [("background", "0002_signing_key"), ("django_tasks_database", "0001_initial")]

    operations = [migrations.RunPython(rewrite_paths)]
