"""What a user may see. Every page and endpoint, in every app, starts from these."""

from django.db.models import QuerySet

from ustrack_web.accounts.models import User
from ustrack_web.studies.models import Patient, Scan, Study, Target, Upload


def visible_studies(user: User) -> QuerySet[Study]:
    return Study.objects.all() if user.administers else user.studies.all()


def visible_patients(user: User) -> QuerySet[Patient]:
    return Patient.objects.filter(**_patient_rules(user, ""))


def visible_scans(user: User) -> QuerySet[Scan]:
    return Scan.objects.filter(**_patient_rules(user, "patient__"))


def visible_targets(user: User) -> QuerySet[Target]:
    return Target.objects.filter(**_patient_rules(user, "scan__patient__"))


def _patient_rules(user: User, path: str) -> dict[str, object]:
    """One flat filter, since every frame and save goes through it."""
    rules: dict[str, object] = {} if user.administers else {f"{path}study__members": user}
    return rules if user.sees_hidden else rules | {f"{path}hidden": False}


def own_uploads(user: User) -> QuerySet[Upload]:
    return Upload.objects.filter(uploader=user, study__in=visible_studies(user))
