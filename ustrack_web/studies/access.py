"""What a user may see. Every page and endpoint, in every app, starts from these."""

from django.db.models import QuerySet

from ustrack_web.accounts.models import User
from ustrack_web.studies.models import Patient, Scan, Study, Target, Upload


def visible_studies(user: User) -> QuerySet[Study]:
    return Study.objects.all() if user.administers else user.studies.all()


def visible_patients(user: User) -> QuerySet[Patient]:
    patients = Patient.objects.filter(study__in=visible_studies(user))
    return patients if user.sees_hidden else patients.filter(hidden=False)


def visible_scans(user: User) -> QuerySet[Scan]:
    return Scan.objects.filter(patient__in=visible_patients(user))


def visible_targets(user: User) -> QuerySet[Target]:
    return Target.objects.filter(scan__patient__in=visible_patients(user))


def own_uploads(user: User) -> QuerySet[Upload]:
    return Upload.objects.filter(uploader=user, study__in=visible_studies(user))
