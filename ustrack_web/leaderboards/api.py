from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from ustrack_web.accounts.access import user_of
from ustrack_web.leaderboards.ranking import leaderboard
from ustrack_web.leaderboards.selection import HIDDEN, OPEN, select
from ustrack_web.runs.access import visible_benchmarks


class FilterSerializer(serializers.Serializer[dict[str, Any]]):
    split = serializers.ChoiceField(
        [HIDDEN, OPEN], required=False, help_text="Default: hidden, if it has any."
    )
    structure = serializers.CharField(required=False, help_text="A structure's name.")
    patient = serializers.IntegerField(required=False, help_text="A patient's id.")


class LeaderboardSerializer(serializers.Serializer[dict[str, Any]]):
    split = serializers.CharField()
    withheld = serializers.CharField(help_text="Why there are no rows, if you may not see them.")
    target_count = serializers.IntegerField()
    patient_count = serializers.IntegerField()
    simulated = serializers.BooleanField(help_text="Whether any scan is simulated.")
    structures = serializers.ListField(help_text="The order of each row's `auc_by_structure`.")
    patients = serializers.ListField(help_text="The order of each row's `auc_by_patient`.")
    rows = serializers.ListField(help_text="Best first: `rank`, `name`, and the measures of `ustrack score`.")
    incomplete = serializers.ListField(help_text="Entries that lack runs, and so are not ranked.")
    figures = serializers.DictField(help_text="`success` and `precision`, as Plotly figures.")


class Leaderboard(views.APIView):
    @extend_schema(parameters=[FilterSerializer], responses=LeaderboardSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The benchmark's trackers, ranked by AUC."""
        user = user_of(request)
        benchmark = get_object_or_404(visible_benchmarks(user), pk=pk)
        filters = FilterSerializer(data=request.query_params)
        filters.is_valid(raise_exception=True)
        return Response(leaderboard(benchmark, select(user, benchmark, **filters.validated_data)))
