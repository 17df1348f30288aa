import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('clusters', '0003_scheduler'),
        ('rollout', '0002_live_files'),
    ]

    operations = [
        migrations.AddField(
            model_name='deployment',
            name='previous',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='clusters.revision'),
        ),
    ]
