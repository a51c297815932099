from typing import Any

from django.dispatch import receiver

from ustrack_web.leaderboards.models import Snapshot
from ustrack_web.runs.scoring import rescore
from ustrack_web.studies.models import Patient, Scan
from ustrack_web.studies.signals import patient_deleting, scale_changed


@receiver(scale_changed)
def measure_in_the_new_scale(scan: Scan, **_: Any) -> None:
    rescore(scan)


@receiver(patient_deleting)
def scrub_snapshots(patient: Patient, **_: Any) -> None:
    """All details go: the other patients' scores and the mean would give this one's away."""
    Snapshot.objects.filter(patients=patient).update(details=None)
