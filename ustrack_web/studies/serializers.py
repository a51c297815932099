from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from ustrack_web.accounts.models import User
from ustrack_web.studies.access import visible_scans
from ustrack_web.studies.geometry import ScaleFields, settle_scale
from ustrack_web.studies.models import Patient, Scan, Structure, Study, Target
from ustrack_web.studies.services import add_target, set_scale


class Visible(serializers.PrimaryKeyRelatedField[Any]):
    """The id of a row that the asking user may see; any other id does not exist."""

    def __init__(self, rows: Callable[[User], QuerySet[Any]], **options: Any) -> None:
        self.rows = rows
        super().__init__(pk_field=serializers.IntegerField(), **options)

    def get_queryset(self) -> QuerySet[Any]:
        return self.rows(self.context["request"].user)


class StudySerializer(serializers.ModelSerializer[Study]):
    class Meta:
        model = Study
        fields = ["id", "name", "description", "members"]

    def validate_members(self, members: list[User]) -> list[User]:
        if not self.context["request"].user.administers:
            raise serializers.ValidationError("Only an administrator chooses a study's members.")
        return members

    def create(self, validated_data: dict[str, Any]) -> Study:
        study = super().create(validated_data)
        study.members.add(self.context["request"].user)
        return study


class StructureSerializer(serializers.ModelSerializer[Structure]):
    class Meta:
        model = Structure
        fields = ["id", "name"]

    def validate_name(self, name: str) -> str:
        twin = Structure.objects.filter(name__iexact=name).first()
        if twin and twin != self.instance:
            raise serializers.ValidationError(f"The list already has {twin}.")
        return name


class PatientSerializer(serializers.ModelSerializer[Patient]):
    class Meta:
        model = Patient
        fields = ["id", "study", "pseudonym", "hidden"]
        read_only_fields = ["study", "pseudonym"]


class ScanSerializer(ScaleFields, serializers.ModelSerializer[Scan]):
    class Meta:
        model = Scan
        read_only_fields = [
            *["id", "name", "patient", "targets", "frames", "width", "height", "fps"],
            *["pixel_aspect", "scanner", "tags", "simulated"],
        ]
        fields = [*read_only_fields, "mm_per_px_x", "mm_per_px_y", "ruler"]

    def update(self, instance: Scan, validated_data: dict[str, Any]) -> Scan:
        if scale := settle_scale(validated_data, instance.pixel_aspect):
            set_scale(instance, (scale["mm_per_px_x"], scale["mm_per_px_y"]) if all(scale.values()) else None)
        return instance


class TargetSerializer(serializers.ModelSerializer[Target]):
    scan = Visible(visible_scans)
    structure = serializers.CharField(max_length=100, help_text="A name; a new one joins the list.")

    class Meta:
        model = Target
        fields = ["id", "name", "scan", "structure", "approved"]
        read_only_fields = ["name", "approved"]

    def create(self, validated_data: dict[str, Any]) -> Target:
        return add_target(**validated_data)
