"""What the endpoints of every app share."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import exceptions, filters, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from trackers.errors import InputError


def explain_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        error = exceptions.ValidationError({"detail": str(error)})
    elif isinstance(error, OverflowError):
        # SQLite raises this for an id beyond 64 bits, wherever a request names one.
        error = exceptions.ValidationError({"detail": "A number in this request is too large."})
    return views.exception_handler(error, context)


class FilterByParent(filters.BaseFilterBackend):
    """`?study=3` on a view whose `parents` maps "study" to the lookup that reaches it."""

    def filter_queryset(
        self, request: Request, queryset: QuerySet[Any], view: views.APIView
    ) -> QuerySet[Any]:
        for name, lookup in getattr(view, "parents", {}).items():
            if name in request.query_params:
                parent = serializers.IntegerField().run_validation(request.query_params[name])
                queryset = queryset.filter(**{lookup: parent})
        return queryset

    def get_schema_operation_parameters(self, view: views.APIView) -> list[dict[str, Any]]:
        return [
            {"name": name, "in": "query", "required": False, "schema": {"type": "integer"}}
            for name in getattr(view, "parents", {})
        ]
