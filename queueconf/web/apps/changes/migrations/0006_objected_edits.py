from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("changes", "0005_authors_of_old_steps")]

    operations = [
        migrations.AddField("change", "objected_edits", models.JSONField(default=dict)),
        migrations.AddField("change", "answered_reviewers", models.JSONField(default=list)),
    ]
