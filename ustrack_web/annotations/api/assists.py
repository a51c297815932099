from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers, viewsets

from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import ANNOTATORS
from ustrack_web.annotations.api.fields import MarksField, box_field
from ustrack_web.annotations.assist import request_assist
from ustrack_web.annotations.models import Assist
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.serializers import Visible


class AssistSerializer(serializers.ModelSerializer[Assist]):
    target = Visible(visible_targets)
    first_box = box_field(allow_null=True, default=None)
    last_box = box_field(allow_null=True, default=None)
    marks = MarksField(read_only=True)

    class Meta:
        model = Assist
        read_only_fields = ["id", "status", "progress", "error"]
        fields = [*read_only_fields, "target", "first", "last", "first_box", "last_box", "marks"]

    def create(self, validated_data: dict[str, Any]) -> Assist:
        return request_assist(Assist(annotator=self.context["request"].user, **validated_data))


class Assists(
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    viewsets.GenericViewSet[Assist],
):
    """A tracker's marks for frames `first` to `last`, given the box on one of those two or on both.

    No track changes. Ask again until `status` is `done`; deleting the request stops it.
    """

    queryset = Assist.objects.none()
    serializer_class = AssistSerializer
    readers = writers = ANNOTATORS

    def get_queryset(self) -> QuerySet[Assist]:
        user = user_of(self.request)
        return Assist.objects.filter(annotator=user, target__in=visible_targets(user))
