from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("clusters", "0002_policy_and_owners")]

    operations = [migrations.AddField("cluster", "scheduler", models.CharField(default="yarn", max_length=40))]
