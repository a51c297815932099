from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from trackers.errors import InputError
from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import ANNOTATORS, User
from ustrack_web.annotations import work
from ustrack_web.annotations.api.fields import validated
from ustrack_web.studies.access import visible_studies, visible_targets
from ustrack_web.studies.models import Target
from ustrack_web.studies.serializers import TargetSerializer, Visible


class WorkList(mixins.ListModelMixin, viewsets.GenericViewSet[Target]):
    queryset = Target.objects.none()
    serializer_class = TargetSerializer
    parents = {"study": "scan__patient__study"}
    readers = ANNOTATORS


class ToAnnotate(WorkList):
    """What is left for you: assignments, then tracks that you began, then targets that nobody has taken."""

    def get_queryset(self) -> QuerySet[Target]:
        return work.left_to_annotate(user_of(self.request)).select_related("structure")


class ToReview(WorkList):
    """Targets whose annotators have all finished, and which you may review."""

    def get_queryset(self) -> QuerySet[Target]:
        return work.left_to_review(user_of(self.request)).select_related("structure")


class AssignmentSerializer(serializers.Serializer[Any]):
    targets = serializers.ListField(child=Visible(visible_targets), max_length=1000, default=list)
    studies = serializers.ListField(
        child=Visible(visible_studies),
        max_length=100,
        default=list,
        help_text="Stands for all their targets.",
    )
    annotators = serializers.ListField(
        child=Visible(lambda _: User.objects.filter(is_active=True)), max_length=50
    )


class Assignments(viewsets.GenericViewSet[Target]):
    serializer_class = AssignmentSerializer

    @extend_schema(responses={204: None})
    def create(self, request: Request) -> Response:
        """Assign each target to exactly these annotators. Two or more are blind to each other."""
        chosen = validated(AssignmentSerializer, request)
        if not (chosen["targets"] or chosen["studies"]):
            raise InputError("Choose at least one target.")
        named = Q(pk__in=[target.pk for target in chosen["targets"]])
        work.assign(
            Target.objects.filter(named | Q(scan__patient__study__in=chosen["studies"])), chosen["annotators"]
        )
        return Response(status=204)
