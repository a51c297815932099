from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

NAMES = ["median nerve", "sciatic nerve", "brachial plexus", "carotid artery"]


def add_structures(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    structure = apps.get_model("studies", "Structure")
    structure.objects.bulk_create(structure(name=name) for name in NAMES)


class Migration(migrations.Migration):
    dependencies = [("studies", "0001_initial")]
    operations = [migrations.RunPython(add_structures, migrations.RunPython.noop)]
