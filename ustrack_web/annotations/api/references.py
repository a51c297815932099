from django.db.models import QuerySet
from rest_framework import serializers, viewsets

from ustrack_web.accounts.access import user_of
from ustrack_web.annotations.access import visible_references
from ustrack_web.annotations.api.fields import MarksField, SourceSerializer
from ustrack_web.annotations.models import Reference


class ReferenceSerializer(serializers.ModelSerializer[Reference]):
    assisted_by = serializers.ListField(child=serializers.CharField(), read_only=True)
    sources = SourceSerializer(many=True, read_only=True)

    class Meta:
        model = Reference
        fields = [
            "id",
            "target",
            "number",
            "is_current",
            "assisted_by",
            "sources",
            "approved_by",
            "created_at",
        ]


class ReferenceMarksSerializer(ReferenceSerializer):
    marks = MarksField(read_only=True)

    class Meta:
        model = Reference
        fields = [*ReferenceSerializer.Meta.fields, "marks"]


class References(viewsets.ReadOnlyModelViewSet[Reference]):
    """Approved ground truth. A reference never changes; approving again makes the next number."""

    queryset = Reference.objects.none()
    parents = {"study": "target__scan__patient__study", "target": "target"}

    def get_queryset(self) -> QuerySet[Reference]:
        references = visible_references(user_of(self.request))
        return references.defer("arrays") if self.action == "list" else references

    def get_serializer_class(self) -> type[ReferenceSerializer]:
        return ReferenceSerializer if self.action == "list" else ReferenceMarksSerializer
