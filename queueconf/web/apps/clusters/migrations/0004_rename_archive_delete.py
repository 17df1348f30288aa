from django.db import migrations, models


def _id() -> models.BigAutoField:  # type: ignore[type-arg]
    return models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("clusters", "0003_scheduler")]

    operations = [
        migrations.AddField("cluster", "archived_at", models.DateTimeField(null=True)),
        migrations.CreateModel(
            "FormerName",
            [
                ("id", _id()),
                ("name", models.SlugField(max_length=60, unique=True)),
                ("cluster", models.ForeignKey("clusters.cluster", models.CASCADE, related_name="former_names")),
            ],
            options={"ordering": ["pk"]},
        ),
        migrations.CreateModel(
            "Deletion",
            [
                ("id", _id()),
                ("example_of", models.CharField(blank=True, max_length=40)),
                ("is_compacted", models.BooleanField(default=False)),
            ],
        ),
    ]
