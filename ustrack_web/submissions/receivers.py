from typing import Any

from django.dispatch import receiver

from ustrack_web.studies.models import Patient
from ustrack_web.studies.signals import patient_deleting


@receiver(patient_deleting)
def flag_versions_trained_on(patient: Patient, **_: Any) -> None:
    """Weights cannot forget a patient, so whoever answers for the data must be able to find them."""
    patient.trained_versions.update(trained_on_deleted=True)
