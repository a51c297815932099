from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from trackers.errors import InputError
from ustrack_web.accounts.access import require_role, user_of
from ustrack_web.accounts.models import RESEARCHERS, User
from ustrack_web.jobs.lease import storable
from ustrack_web.jobs.models import Status
from ustrack_web.runs import access
from ustrack_web.runs.benchmarks import new_targets
from ustrack_web.runs.choices import choices_for, find_choice
from ustrack_web.runs.entries import runs_of
from ustrack_web.runs.models import Benchmark
from ustrack_web.runs.progress import progress_of
from ustrack_web.runs.quota import tries_left
from ustrack_web.studies.access import visible_studies, visible_targets
from ustrack_web.studies.models import Structure
from ustrack_web.studies.views import ROWS_PER_PAGE


def benchmarks(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    listed = access.visible_benchmarks(user).annotate(
        target_count=Count("targets"), simulated=Count("targets", filter=Q(targets__scan__simulated=True))
    )
    approved = visible_targets(user).filter(approved=True)
    context = {
        "page": Paginator(listed.order_by("-pk").prefetch_related("studies"), ROWS_PER_PAGE).get_page(
            request.GET.get("page")
        ),
        "studies": visible_studies(user).filter(pk__in=approved.values("scan__patient__study")),
        "structures": Structure.objects.filter(pk__in=approved.values("structure")),
    }
    return render(request, "runs/benchmarks.html", context)


def benchmark(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    benchmark = get_object_or_404(access.visible_benchmarks(user), pk=pk)
    rows = progress_of(benchmark.entries.all())
    context = {
        "benchmark": benchmark,
        "rows": rows,
        "busy": any(row.busy for row in rows),
        "new_targets": new_targets(benchmark, user).count(),
        "trackers": choices_for(user) if user.researches else [],
        "tries_left": tries_left_on(benchmark, user),
    }
    return render(request, "runs/benchmark.html", context)


def parameters(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(request, RESEARCHERS)
    benchmark = get_object_or_404(access.visible_benchmarks(user), pk=pk)
    name = request.GET.get("tracker", "")
    try:
        spec = find_choice(user, storable(name))
    except InputError:
        raise Http404 from None
    context = {
        "benchmark": benchmark,
        "name": name,
        "spec": spec,
        "tries_left": tries_left_on(benchmark, user),
    }
    return render(request, "runs/parameters.html", context)


def tries_left_on(benchmark: Benchmark, user: User) -> int | None:
    limited = not user.sees_hidden and benchmark.targets.filter(scan__patient__hidden=True).exists()
    return tries_left(user) if limited else None


def entry(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    entry = get_object_or_404(access.visible_entries(user), pk=pk)
    runs = (runs_of(entry) & access.visible_runs(user)).select_related(
        "target__scan__patient", "target__structure", "result"
    )
    page = Paginator(runs.defer("result__arrays"), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    [row] = progress_of(access.visible_entries(user).filter(pk=pk))
    context = {
        "entry": entry,
        "row": row,
        "page": page,
        "unlisted": sum(row.counts.values()) - page.paginator.count,
        "our_failures": runs_of(entry).filter(status=Status.FAILED, result=None).count(),
    }
    return render(request, "runs/entry.html", context)
