import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("results", "0001_initial")]

    operations = [
        migrations.RemoveField("result", "is_verdict"),
        migrations.AddField("result", "lane", models.CharField(default="other", max_length=10)),
        migrations.AddField("result", "since", models.DateTimeField(default=django.utils.timezone.now)),
        migrations.AddField("result", "title", models.TextField(default="")),
    ]
