from django.apps.registry import Apps
from django.db import migrations, models
from django.utils import timezone


def start_the_clock(apps: Apps, schema_editor: object) -> None:
    """From now and not from their last sign-in, so that nobody's tokens or approvals lapse with the upgrade."""
    apps.get_model("accounts", "User").objects.exclude(issuer="").update(vouched_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_single_sign_on")]

    operations = [
        migrations.AddField("user", "is_on_hold", models.BooleanField(default=False)),
        migrations.AddField("user", "vouched_at", models.DateTimeField(blank=True, null=True)),
        migrations.RunPython(start_the_clock, migrations.RunPython.noop),
    ]
