"""From a request to the board that its user may see."""

from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from trackers.report.board import Board
from trackers.report.selection import HIDDEN, OPEN, Filters, TooFine
from ustrack_web.accounts.access import user_of
from ustrack_web.leaderboards.boards import board_of
from ustrack_web.runs.access import visible_benchmarks
from ustrack_web.runs.models import Benchmark


class FilterSerializer(serializers.Serializer[dict[str, Any]]):
    split = serializers.ChoiceField(
        [HIDDEN, OPEN], required=False, help_text="Default: hidden, if it has any."
    )
    structure = serializers.CharField(required=False, help_text="A structure's name.")
    patient = serializers.IntegerField(required=False, help_text="A patient's id.")
    scanner = serializers.CharField(required=False)
    tag = serializers.CharField(required=False)
    unseen = serializers.BooleanField(
        required=False, help_text="Leave out patients whom any tracker trained on."
    )


def benchmark_for(request: HttpRequest | Request, pk: int) -> Benchmark:
    return get_object_or_404(visible_benchmarks(user_of(request)), pk=pk)


def board_for(request: HttpRequest | Request, benchmark: Benchmark) -> Board:
    """Raises DRF's ValidationError if the filters are malformed."""
    filters = FilterSerializer(data=request.GET)
    filters.is_valid(raise_exception=True)
    try:
        return board_of(benchmark, Filters(**filters.validated_data), user_of(request).sees_hidden)
    except TooFine as error:
        raise PermissionDenied(str(error)) from None


def query_of(filters: Filters) -> str:
    return urlencode({name: value for name, value in asdict(filters).items() if value})
