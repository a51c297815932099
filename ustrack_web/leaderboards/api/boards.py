from collections.abc import Iterator
from typing import Any

from django.http import Http404, HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from trackers.report.blocks import Block, Row
from trackers.report.board import Board, Contender
from trackers.report.columns import row_of
from trackers.report.exports import FORMATS
from trackers.report.views import VIEWS, blocks_of, ranking, setup
from ustrack_web.leaderboards.downloads import table_response
from ustrack_web.leaderboards.filters import FilterSerializer, benchmark_for, board_for


class LeaderboardSerializer(serializers.Serializer[dict[str, Any]]):
    split = serializers.CharField()
    withheld = serializers.CharField(help_text="Why there are no rows, if you may not see them.")
    verdict = serializers.CharField(help_text="In plain words, whether the first is ahead of the others.")
    target_count = serializers.IntegerField()
    patient_count = serializers.IntegerField()
    simulated = serializers.BooleanField(help_text="Whether any scan is simulated.")
    structures = serializers.ListField(help_text="The order of each row's `auc_by_structure`.")
    patients = serializers.ListField(help_text="The order of each row's `auc_by_patient`.")
    rows = serializers.ListField(
        help_text="Best first: `rank`, `name`, the measures of `ustrack score`, the 95% interval (`auc_low`, "
        "`auc_high`) and the likely ranks (`best_rank`, `worst_rank`)."
    )
    experts = serializers.DictField(
        allow_null=True, help_text="The experts' agreement, in the same measures."
    )
    unranked = serializers.ListField(help_text="Uploaded result files, with their measures.")
    incomplete = serializers.ListField(help_text="Entries that lack runs, and so are not ranked.")
    trained = serializers.ListField(help_text="Entries trained on some of these patients, and so not ranked.")
    figures = serializers.DictField(help_text="`success` and `precision`, as Plotly figures.")


class ViewSerializer(serializers.Serializer[dict[str, Any]]):
    scope = serializers.CharField(help_text="Which targets it covers.")
    blocks = serializers.ListField(help_text="Tables, Plotly figures and notes; each has a `kind`.")


class Leaderboard(views.APIView):
    @extend_schema(parameters=[FilterSerializer], responses=LeaderboardSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The benchmark's trackers, ranked by AUC."""
        board = board_for(request, benchmark_for(request, pk))
        patients = {} if board.selection.aggregates_only else board.patients
        figures = ranking.success_figure(board), ranking.precision_figure(board)
        return Response(
            {
                "split": board.selection.filters.split,
                "withheld": board.selection.withheld,
                "verdict": ranking.headline(board) if board.ranked else "",
                "target_count": len(board.cases),
                "patient_count": len(board.patients),
                "simulated": board.simulated,
                "structures": list(board.structures),
                "patients": [{"id": pk, "name": name} for pk, name in patients.items()],
                "rows": _rows(board),
                "experts": board.experts and board.experts.as_json(),
                "unranked": [row_of(board, each) | _identity(each.contender) for each in board.unranked],
                "incomplete": [
                    _identity(each) | {"scored": each.scored, "needed": each.needed}
                    for each in board.incomplete
                ],
                "trained": [_identity(contender) for contender in board.trained],
                "figures": {each["id"]: {"data": each["data"], "layout": each["layout"]} for each in figures},
            }
        )


def _identity(contender: Contender) -> Row:
    return {"entry": contender.entry, "name": contender.name, "version": contender.version}


def _rows(board: Board) -> list[Row]:
    rows = ranking.ranked_rows(board)
    for place, (row, standing) in enumerate(zip(rows, board.ranked, strict=True)):
        aucs, sums, counts = standing.per_target("auc"), board.by_patient.sums, board.by_patient.counts
        row |= _identity(standing.contender)
        row["seeds"], row["hardware"] = standing.contender.seeds, standing.contender.hardware
        row["auc_by_structure"] = [float(aucs[members].mean()) for members in board.structures.values()]
        row["auc_by_patient"] = (
            [] if board.selection.aggregates_only else (sums[:, place] / counts[:, 0]).tolist()
        )
    return rows


class LeaderboardView(views.APIView):
    @extend_schema(
        parameters=[FilterSerializer, OpenApiParameter("view", str, "path", enum=list(VIEWS))],
        responses=ViewSerializer,
    )
    def get(self, request: Request, pk: int, view: str) -> Response:
        """The tables and figures of one of the page's views."""
        if view not in VIEWS:
            raise Http404(f"The views are {', '.join(VIEWS)}.")
        board = board_for(request, benchmark_for(request, pk))
        return Response({"scope": board.selection.describe(), "blocks": blocks_of(board, view)})


class LeaderboardTable(views.APIView):
    @extend_schema(
        parameters=[FilterSerializer, OpenApiParameter("extension", str, "path", enum=list(FORMATS))],
        responses={(200, form.media_type): bytes for form in FORMATS.values()},
    )
    def get(self, request: Request, pk: int, table: str, extension: str) -> HttpResponse:
        """A view's table, by its `id`, as a file. `targets` has every tracker on every target."""
        board = board_for(request, benchmark_for(request, pk))
        return table_response(
            _blocks(board, table), table, extension, board.selection.describe(), board.simulated
        )


def _blocks(board: Board, wanted: str) -> Iterator[Block]:
    if wanted == setup.TARGETS:
        yield setup.per_target_table(board)
    else:
        for view in VIEWS:
            yield from blocks_of(board, view)
