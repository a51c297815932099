from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from ustrack_web.jobs.models import Status
from ustrack_web.studies.access import own_uploads, visible_studies
from ustrack_web.studies.geometry import MaskSerializer, ScaleFields
from ustrack_web.studies.models import Upload
from ustrack_web.studies.serializers import Visible
from ustrack_web.studies.uploads.files import THE_FILE, file_name

UNCONFIRMED = "unconfirmed"


class UploadSerializer(serializers.ModelSerializer[Upload]):
    file_name = serializers.SerializerMethodField(help_text="Forgotten once the scan is made.")
    status = serializers.SerializerMethodField(help_text="queued, running, unconfirmed, done or failed.")
    error = serializers.SerializerMethodField()
    target = serializers.SerializerMethodField()
    mask = MaskSerializer(read_only=True, allow_null=True)
    proposal = MaskSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Upload
        fields = [
            *["id", "study", "file_name", "status", "progress", "error", "confirmed", "scan", "target"],
            *["patient", "pseudonym", "hidden", "structure", "frames", "width", "height", "pixel_aspect"],
            *["mm_per_px_x", "mm_per_px_y", "scale_doubt", "mask", "proposal"],
        ]

    def get_file_name(self, upload: Upload) -> str:
        return file_name(upload)

    def get_status(self, upload: Upload) -> str:
        return UNCONFIRMED if upload.status == Status.DONE and not upload.scan_id else upload.status

    def get_error(self, upload: Upload) -> str:
        return upload.error and upload.error.replace(THE_FILE, file_name(upload) or "The file", 1)

    @extend_schema_field(serializers.IntegerField(allow_null=True))
    def get_target(self, upload: Upload) -> int | None:
        return next((target.pk for target in upload.scan.targets.all()), None) if upload.scan else None


class Naming(serializers.Serializer[Any]):
    patient = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=100,
        help_text="A pseudonym. DICOM files bring their own.",
    )
    structure = serializers.CharField(required=False, allow_blank=True, max_length=100)
    hidden = serializers.BooleanField(required=False, help_text="Hides the patient from researchers.")


class NewUploadSerializer(Naming):
    study = Visible(visible_studies)
    file = serializers.FileField(
        max_length=255, allow_empty_file=True, help_text="A video, DICOM file or zip."
    )
    path = serializers.CharField(
        required=False, max_length=1000, help_text="The file's name with its folders, for a sheet to match."
    )


class UploadChangesSerializer(Naming, ScaleFields):
    mask = MaskSerializer(required=False)


class BatchSerializer(UploadChangesSerializer):
    """What is given besides `uploads` is set on each of them."""

    uploads = serializers.ListField(child=Visible(own_uploads), min_length=1, max_length=1000)


class UploadSheetSerializer(serializers.Serializer[Any]):
    study = Visible(visible_studies)
    file = serializers.FileField(help_text="CSV or xlsx, with the columns file, patient and structure.")
    uploads = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="By default, all that are unconfirmed."
    )


class SheetOutcomeSerializer(serializers.Serializer[Any]):
    filled = UploadSerializer(many=True)
    not_named = UploadSerializer(many=True)
