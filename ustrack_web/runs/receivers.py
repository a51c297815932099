from typing import Any

from django.dispatch import receiver

from ustrack_web.annotations.models import Reference
from ustrack_web.annotations.references import reference_approved
from ustrack_web.runs.entries import follow_reference


@receiver(reference_approved)
def bring_runs_up_to_date(reference: Reference, **_: Any) -> None:
    follow_reference(reference)
