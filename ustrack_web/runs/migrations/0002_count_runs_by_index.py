from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0001_initial"),
        ("studies", "0002_common_structures"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["configuration", "seed", "status", "target"], name="runs_to_count"),
        ),
    ]
