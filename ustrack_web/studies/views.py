from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ustrack_web.accounts.access import require_role, user_of
from ustrack_web.accounts.models import ADMINISTRATORS, Role, User
from ustrack_web.studies import access
from ustrack_web.studies.models import Scan, Structure

ROWS_PER_PAGE = 50


def search_text(request: HttpRequest) -> str:
    """PostgreSQL refuses NUL."""
    return request.GET.get("find", "").replace("\0", "").strip()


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
    scans = access.visible_scans(user).filter(patient__study=study).order_by("-pk")
    if wanted := search_text(request):
        scans = scans.filter(Q(name__icontains=wanted) | Q(patient__pseudonym__icontains=wanted))
    # Sorting ids alone keeps the last page as quick as the first.
    page = Paginator(scans.values_list("pk", flat=True), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    shown = Scan.objects.filter(pk__in=list(page)).order_by("-pk")
    context = {
        "study": study,
        "page": page,
        "scans": shown.select_related("patient").prefetch_related("targets__structure"),
        "wanted": wanted,
        "structures": Structure.objects.all(),
    }
    return render(request, "studies/study.html", context)


def study_settings(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(request, ADMINISTRATORS)
    study = get_object_or_404(access.visible_studies(user), pk=pk)
    wanted = search_text(request)
    patients = access.visible_patients(user).filter(study=study, pseudonym__icontains=wanted)
    context = {
        "study": study,
        "wanted": wanted,
        "members": set(study.members.all()),
        "people": User.objects.filter(is_active=True).exclude(role=Role.ADMINISTRATOR),
        "page": Paginator(patients, ROWS_PER_PAGE).get_page(request.GET.get("page")),
        "structures": Structure.objects.all(),
    }
    return render(request, "studies/settings.html", context)
