"""The pages that say who is to do what."""

from django.core.paginator import Paginator
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ustrack_web.accounts.access import require_role
from ustrack_web.accounts.models import ADMINISTRATORS, ANNOTATORS, Role, User
from ustrack_web.annotations import work
from ustrack_web.annotations.models import ExpertTrack
from ustrack_web.annotations.views import with_details
from ustrack_web.studies.access import visible_studies, visible_targets

ROWS_PER_PAGE = 100


def work_list(request: HttpRequest) -> HttpResponse:
    user = require_role(request, ANNOTATORS)
    targets = with_details(work.left_to_annotate(user))
    context = {
        "page": Paginator(targets, ROWS_PER_PAGE).get_page(request.GET.get("page")),
        "reviews": Paginator(with_details(work.left_to_review(user)), ROWS_PER_PAGE).get_page(1),
        "studies": visible_studies(user),
    }
    return render(request, "annotations/work.html", context)


def assignments(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(request, ADMINISTRATORS)
    study = get_object_or_404(visible_studies(user), pk=pk)
    tracks = Prefetch("tracks", ExpertTrack.objects.select_related("annotator"))
    targets = with_details(visible_targets(user).filter(scan__patient__study=study)).prefetch_related(tracks)
    annotators = Q(role=Role.ADMINISTRATOR) | Q(role=Role.ANNOTATOR, pk__in=study.members.all())
    context = {
        "study": study,
        "page": Paginator(targets, ROWS_PER_PAGE).get_page(request.GET.get("page")),
        "annotators": User.objects.filter(annotators, is_active=True),
    }
    return render(request, "annotations/assignments.html", context)
