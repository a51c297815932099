from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ustrack_web.accounts.access import user_of
from ustrack_web.jobs.models import UNFINISHED
from ustrack_web.leaderboards.api import FilterSerializer
from ustrack_web.leaderboards.ranking import leaderboard
from ustrack_web.leaderboards.selection import select
from ustrack_web.runs.access import visible_benchmarks
from ustrack_web.runs.models import Run


def leaderboard_page(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    benchmark = get_object_or_404(visible_benchmarks(user), pk=pk)
    filters = FilterSerializer(data=request.GET)
    if not filters.is_valid():
        raise Http404
    # Asked first, so that a run that ends in between leads to one more refresh rather than a stale page.
    busy = Run.objects.filter(status__in=UNFINISHED, target__benchmarks=benchmark).exists()
    selection = select(user, benchmark, **filters.validated_data)
    board = leaderboard(benchmark, selection)
    rows = board["rows"]
    context = {
        "benchmark": benchmark,
        "filters": filters.validated_data,
        "selection": selection,
        "board": board,
        "by_structure": list(
            zip(board["structures"], *(row["auc_by_structure"] for row in rows), strict=True)
        ),
        "by_patient": list(zip(board["patients"], *(row["auc_by_patient"] for row in rows), strict=True)),
        "busy": busy,
    }
    return render(request, "leaderboards/leaderboard.html", context)
