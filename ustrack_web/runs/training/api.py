from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import RESEARCHERS
from ustrack_web.jobs import services as jobs
from ustrack_web.runs.api import command
from ustrack_web.runs.models import Training
from ustrack_web.runs.training.services import start_training, visible_trainings
from ustrack_web.studies.access import visible_patients, visible_studies
from ustrack_web.studies.serializers import Visible

MOST_STEPS = 20_000


class TrainingSerializer(serializers.ModelSerializer[Training]):
    study = Visible(rows=visible_studies)
    patients = Visible(
        rows=visible_patients,
        many=True,
        default=list,
        write_only=True,
        help_text="Default: the study's open patients.",
    )
    held_out = serializers.IntegerField(
        min_value=0, max_value=90, default=0, write_only=True, help_text="The percentage left for testing."
    )
    steps = serializers.IntegerField(
        min_value=1,
        max_value=MOST_STEPS,
        allow_null=True,
        default=None,
        help_text="Default: the tracker's own.",
    )
    submission = serializers.IntegerField(
        source="version.submission.pk",
        read_only=True,
        allow_null=True,
        help_text="The new version, once done.",
    )

    class Meta:
        model = Training
        read_only_fields = ["status", "progress", "error"]
        fields = ["id", "tracker", "study", "patients", "held_out", "steps", "submission", *read_only_fields]

    def create(self, validated_data: dict[str, Any]) -> Training:
        return start_training(self.context["request"].user, **validated_data)


class Trainings(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet[Training]):
    """Fine-tune an installed tracker. The new version is never ranked on the patients that it learnt from."""

    queryset = Training.objects.none()
    serializer_class = TrainingSerializer
    readers = writers = RESEARCHERS

    def get_queryset(self) -> QuerySet[Training]:
        return visible_trainings(user_of(self.request))

    @command
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        jobs.cancel(Training.objects.filter(pk=self.get_object().pk))
        return Response(status=204)

    @command
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        jobs.retry(Training.objects.filter(pk=self.get_object().pk))
        return Response(status=204)
