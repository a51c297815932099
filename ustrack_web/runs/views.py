from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from trackers.running.discovery import list_trackers
from ustrack_web.accounts.access import user_of
from ustrack_web.jobs.models import UNFINISHED
from ustrack_web.runs import access
from ustrack_web.runs.benchmarks import new_targets
from ustrack_web.runs.entries import count_runs, distinct_names, runs_of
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
    entries = list(benchmark.entries.select_related("configuration__version", "owner"))
    names = distinct_names(entries)
    targets = benchmark.targets.count()
    rows = [(entry, names[entry.pk], count_runs(entry), targets * len(entry.seeds)) for entry in entries]
    context = {
        "benchmark": benchmark,
        "rows": rows,
        "busy": any(counts[status] for _, _, counts, _ in rows for status in UNFINISHED),
        "new_targets": new_targets(benchmark, user).count(),
        "trackers": list_trackers() if user.researches else [],
    }
    return render(request, "runs/benchmark.html", context)


def entry(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    entry = get_object_or_404(access.visible_entries(user), pk=pk)
    runs = (runs_of(entry) & access.visible_runs(user)).select_related(
        "target__scan__patient", "target__structure", "result"
    )
    page = Paginator(runs.defer("result__arrays"), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "entry": entry,
        "page": page,
        "busy": any(run.unfinished for run in page),
        "unlisted": runs_of(entry).count() - page.paginator.count,
    }
    return render(request, "runs/entry.html", context)
