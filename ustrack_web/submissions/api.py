from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from trackers.running.discovery import list_trackers


class TrackerSerializer(serializers.Serializer[dict[str, Any]]):
    id = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    version = serializers.CharField()
    available = serializers.BooleanField()
    problem = serializers.CharField(help_text="Why it is unavailable.")
    parameters = serializers.ListField(child=serializers.DictField())
    presets = serializers.DictField()


class Trackers(views.APIView):
    @extend_schema(responses=TrackerSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The trackers that can be entered in a benchmark."""
        return Response([TrackerSerializer(spec.as_json()).data for spec in list_trackers()])
