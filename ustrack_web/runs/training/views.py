from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ustrack_web.accounts.access import require_role
from ustrack_web.accounts.models import RESEARCHERS
from ustrack_web.runs.training.services import trainable_trackers, visible_trainings
from ustrack_web.studies.access import visible_studies
from ustrack_web.studies.views import ROWS_PER_PAGE


def trainings(request: HttpRequest) -> HttpResponse:
    user = require_role(request, RESEARCHERS)
    page = Paginator(visible_trainings(user), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "busy": any(training.unfinished for training in page),
        "trackers": trainable_trackers(),
        "studies": visible_studies(user),
    }
    return render(request, "runs/trainings.html", context)
