from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('live', '0002_basic_authentication'),
    ]

    operations = [
        migrations.AddField(
            model_name='apply',
            name='is_vouched_for',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='apply',
            name='standby_starts',
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name='apply',
            name='sending',
            field=models.CharField(choices=[('not-yet', 'Not Yet'), ('unanswered', 'Unanswered'), ('accepted', 'Accepted'), ('read-back', 'Read Back')], default='not-yet', max_length=20),
        ),
    ]
