"""Files go when their rows do, however the rows were deleted."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from ustrack_web.studies.files import delete_folder
from ustrack_web.studies.models import Scan, Upload
from ustrack_web.studies.uploads.files import erase_files


@receiver(post_delete, sender=Scan)
def delete_frames(instance: Scan, **_: Any) -> None:
    transaction.on_commit(lambda: delete_folder(instance.store))


@receiver(post_delete, sender=Upload)
def delete_uploaded_file(instance: Upload, **_: Any) -> None:
    transaction.on_commit(lambda: erase_files(instance))
