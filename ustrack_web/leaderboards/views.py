"""The leaderboard's page, and the player that its scores lead to."""

from dataclasses import asdict

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.gzip import gzip_page
from rest_framework.exceptions import ValidationError

from trackers.report.board import Board
from trackers.report.exports import FORMATS
from trackers.report.pages import Links, render_blocks
from trackers.report.playback import reference_outline
from trackers.report.styles import DASHES, colour_on_frames, line_style
from trackers.report.views import RANKING, VIEWS, blocks_of
from ustrack_web.accounts.access import user_of
from ustrack_web.annotations.views import viewer_data
from ustrack_web.jobs.models import UNFINISHED
from ustrack_web.leaderboards.api.clips import LONGEST_CLIP, outline_json
from ustrack_web.leaderboards.filters import benchmark_for, board_for, query_of
from ustrack_web.leaderboards.playback import Playback
from ustrack_web.leaderboards.snapshots import visible_snapshots
from ustrack_web.runs.models import Benchmark, Run


def view_asked(request: HttpRequest) -> str:
    if (view := request.GET.get("view", RANKING)) not in VIEWS:
        raise Http404
    return view


def _board(request: HttpRequest, benchmark: Benchmark) -> Board:
    try:
        return board_for(request, benchmark)
    except ValidationError:
        raise Http404 from None


def leaderboard_page(request: HttpRequest, pk: int) -> HttpResponse:
    benchmark, view = benchmark_for(request, pk), view_asked(request)
    # Asked first, so that a run that ends in between leads to one more refresh rather than a stale page.
    busy = Run.objects.filter(status__in=UNFINISHED, target__benchmarks=benchmark).exists()
    board = _board(request, benchmark)
    selection, query = board.selection, query_of(board.selection.filters)
    links = Links(
        download=lambda table, extension: (
            f"{reverse('leaderboard-table', args=[pk, table['id'], extension])}?{query}"
        ),
        entry=lambda entry: reverse("entry", args=[entry]),
        worst="" if selection.aggregates_only else f"{reverse('worst-frame', args=[pk])}?{query}",
    )
    blocks = blocks_of(board, view)
    context = {
        "benchmark": benchmark,
        "board": board,
        "selection": selection,
        "filters": {name: value for name, value in asdict(selection.filters).items() if value},
        "query": query,
        "view": view,
        "views": VIEWS,
        "formats": FORMATS,
        "report": render_blocks(blocks, links, board.simulated) if blocks else "",
        "snapshots": visible_snapshots(user_of(request)).filter(benchmark=benchmark)[:50],
        "busy": busy,
    }
    return render(request, "leaderboards/leaderboard.html", context)


def worst_frame(request: HttpRequest, pk: int) -> HttpResponse:
    """Leads to the entry's weakest frame on its weakest target among those filtered."""
    benchmark = benchmark_for(request, pk)
    board = _board(request, benchmark)
    if board.selection.aggregates_only:
        raise PermissionDenied
    candidates = [
        (overlap, case.target, standing.contender.entry or 0)
        for standing in [*board.ranked, *board.unranked]
        if str(standing.contender.entry) == request.GET.get("entry")
        for case, overlap in zip(board.cases, standing.per_target("mean_iou").tolist(), strict=True)
        if request.GET.get("target") in (None, str(case.target))
    ]
    if not candidates:
        raise Http404
    _, target, entry = min(candidates)
    frame = Playback.open(user_of(request), benchmark, target).outline(entry).worst_frame
    return redirect(f"{reverse('player', args=[pk, target])}?entry={entry}#frame={frame}")


@gzip_page
def player(request: HttpRequest, pk: int, target: int) -> HttpResponse:
    user, benchmark = user_of(request), benchmark_for(request, pk)
    playback = Playback.open(user, benchmark, target)
    reference = reference_outline(playback.truth)
    trackers = [
        take._asdict()
        | {"colour": colour_on_frames(take.name), "dash": DASHES[line_style(take.name)["dash"]]}
        for take in playback.takes.values()
    ]
    data = viewer_data(user, playback.reference.target) | {
        "api": f"/api/benchmarks/{pk}/targets/{target}/",
        "reference": {"colour": reference.colour, "dash": [], **outline_json(reference)},
        "labels": playback.truth.labels.tolist(),
        "trackers": trackers,
        "longestClip": LONGEST_CLIP,
    }
    context = {"benchmark": benchmark, "target": playback.reference.target, "data": data}
    return render(request, "leaderboards/player.html", context)
