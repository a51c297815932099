from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ustrack_web.accounts.access import require_role
from ustrack_web.accounts.models import RESEARCHERS
from ustrack_web.runs.access import visible_benchmarks, visible_entries
from ustrack_web.runs.progress import progress_of
from ustrack_web.runs.quota import tries_left
from ustrack_web.studies.views import ROWS_PER_PAGE
from ustrack_web.submissions.access import visible_submissions
from ustrack_web.submissions.models import Worker


def submissions(request: HttpRequest) -> HttpResponse:
    user = require_role(request, RESEARCHERS)
    listed = visible_submissions(user).defer("described", "findings")
    page = Paginator(listed, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    workers = Worker.objects.all()
    context = {
        "page": page,
        "busy": any(submission.unfinished for submission in page),
        "benchmarks": visible_benchmarks(user),
        "tries_left": tries_left(user),
        "unconfined": [worker for worker in workers if worker.problem],
        "environments": sorted({name for worker in workers for name in worker.environments}),
    }
    return render(request, "submissions/submissions.html", context)


def submission(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(request, RESEARCHERS)
    submission = get_object_or_404(visible_submissions(user), pk=pk)
    rows = progress_of(visible_entries(user).filter(configuration__version=submission.version_id))
    context = {
        "submission": submission,
        "rows": rows,
        "busy": submission.unfinished or any(row.busy for row in rows),
        "benchmarks": visible_benchmarks(user),
        "unconfined": Worker.objects.exclude(problem=""),
    }
    return render(request, "submissions/submission.html", context)
