"""The pages that say who is to do what."""

from django.core.paginator import Page, Paginator
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ustrack_web.accounts.access import require_role
from ustrack_web.accounts.models import ADMINISTRATORS, ANNOTATORS, Role, User
from ustrack_web.annotations import work
from ustrack_web.annotations.models import ExpertTrack
from ustrack_web.studies.access import visible_studies
from ustrack_web.studies.models import Target

ROWS_PER_PAGE = 50
REVIEWS_SHOWN = 10


def page_of(targets: QuerySet[Target], rows: int, number: str | None = None) -> Page[Target]:
    """Details are fetched for the page alone, so that the database sorts only narrow rows."""
    return Paginator(targets.prefetch_related("structure", "scan__patient__study"), rows).get_page(number)


def work_list(request: HttpRequest) -> HttpResponse:
    user = require_role(request, ANNOTATORS)
    context = {
        "page": page_of(work.left_to_annotate(user), ROWS_PER_PAGE, request.GET.get("page")),
        "reviews": page_of(work.left_to_review(user), REVIEWS_SHOWN),
        "studies": visible_studies(user),
    }
    return render(request, "annotations/work.html", context)


def assignments(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(request, ADMINISTRATORS)
    study = get_object_or_404(visible_studies(user), pk=pk)
    tracks = Prefetch("tracks", ExpertTrack.objects.select_related("annotator"))
    targets = Target.objects.filter(scan__patient__study=study).prefetch_related(tracks)
    annotators = Q(role=Role.ADMINISTRATOR) | Q(role=Role.ANNOTATOR, pk__in=study.members.all())
    context = {
        "study": study,
        "page": page_of(targets, ROWS_PER_PAGE, request.GET.get("page")),
        "annotators": User.objects.filter(annotators, is_active=True),
    }
    return render(request, "annotations/assignments.html", context)
