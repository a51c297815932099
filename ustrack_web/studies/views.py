from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ustrack_web.accounts.access import require_role, user_of
from ustrack_web.accounts.models import ADMINISTRATORS, Role, User
from ustrack_web.jobs.models import Status
from ustrack_web.studies import access
from ustrack_web.studies.models import Structure

ROWS_PER_PAGE = 50


def studies(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    counts = (
        access.visible_scans(user)
        .values("patient__study")
        .annotate(
            scans=Count("pk"),
            patients=Count("patient", distinct=True),
            simulated_scans=Count("pk", filter=Q(simulated=True)),
        )
    )
    by_study = {row["patient__study"]: row for row in counts}
    rows = [(study, by_study.get(study.pk)) for study in access.visible_studies(user)]
    return render(request, "studies/studies.html", {"rows": rows})


def study(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    study = get_object_or_404(access.visible_studies(user), pk=pk)
    scans = access.visible_scans(user).filter(patient__study=study).select_related("patient").order_by("-pk")
    uploads = access.own_uploads(user).filter(study=study).exclude(status=Status.DONE)
    context = {
        "study": study,
        "page": Paginator(scans.prefetch_related("targets__structure"), ROWS_PER_PAGE).get_page(
            request.GET.get("page")
        ),
        "uploads": uploads,
        "busy": any(upload.unfinished for upload in uploads),
        "structures": Structure.objects.all(),
    }
    return render(request, "studies/study.html", context)


def study_settings(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(request, ADMINISTRATORS)
    study = get_object_or_404(access.visible_studies(user), pk=pk)
    patients = access.visible_patients(user).filter(study=study)
    context = {
        "study": study,
        "members": set(study.members.all()),
        "people": User.objects.filter(is_active=True).exclude(role=Role.ADMINISTRATOR),
        "page": Paginator(patients, ROWS_PER_PAGE).get_page(request.GET.get("page")),
        "structures": Structure.objects.all(),
    }
    return render(request, "studies/settings.html", context)
