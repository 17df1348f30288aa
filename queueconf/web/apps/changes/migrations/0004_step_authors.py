from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("changes", "0003_comments_and_rebased_approvals")]

    operations = [migrations.AddField("change", "step_authors", models.JSONField(default=list))]
