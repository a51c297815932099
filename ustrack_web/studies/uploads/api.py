from typing import Any

from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, parsers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from trackers.formats.files import MemoryFile, check_size
from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import ANNOTATORS
from ustrack_web.jobs import services as jobs
from ustrack_web.jobs.models import Status
from ustrack_web.studies.access import own_uploads
from ustrack_web.studies.files import frames_in
from ustrack_web.studies.models import Upload
from ustrack_web.studies.uploads import serializers, services
from ustrack_web.studies.uploads.files import PREVIEW
from ustrack_web.studies.uploads.serializers import UploadChangesSerializer, UploadSerializer
from ustrack_web.studies.uploads.sheet import apply_sheet

PNG = {(200, "image/png"): bytes}
PENDING = OpenApiParameter("pending", bool, description="Leaves out those that are done.")


@extend_schema_view(list=extend_schema(parameters=[PENDING]))
class Uploads(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Upload]):
    """Your files on their way to becoming scans. Nobody else sees them.

    Send a file, wait until `status` is `unconfirmed`, look at the mask, and confirm it. When `status` is
    `done`, `scan` names the result, only masked frames exist, and the file and its name are deleted.
    """

    queryset = Upload.objects.none()
    serializer_class = UploadSerializer
    parser_classes = [parsers.JSONParser, parsers.MultiPartParser]
    parents = {"study": "study"}
    readers = writers = ANNOTATORS

    def get_queryset(self) -> QuerySet[Upload]:
        uploads = own_uploads(user_of(self.request))
        if self.request.query_params.get("pending", "").lower() in ("true", "1"):
            uploads = uploads.filter(Q(scan=None) | ~Q(status=Status.DONE))
        return uploads.prefetch_related("scan__targets") if self.action == "list" else uploads

    def given(self, kind: type[Serializer[Any]]) -> dict[str, Any]:
        serializer = kind(data=self.request.data, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    @extend_schema(
        request={"multipart/form-data": serializers.NewUploadSerializer}, responses={201: UploadSerializer}
    )
    def create(self, request: Request) -> Response:
        upload = services.accept(uploader=request.user, **self.given(serializers.NewUploadSerializer))
        return Response(UploadSerializer(upload).data, status=201)

    @extend_schema(request={"application/json": UploadChangesSerializer})
    def partial_update(self, request: Request, pk: str) -> Response:
        """Saves adjustments without confirming them."""
        upload = services.adjust(self.get_object(), self.given(UploadChangesSerializer))
        return Response(UploadSerializer(upload).data)

    @extend_schema(request={"application/json": UploadChangesSerializer})
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, pk: str) -> Response:
        """Makes the scan. The unmasked frames and the file are then deleted, and cannot be got back."""
        (upload,) = services.confirm([self.get_object()], self.given(UploadChangesSerializer))
        return Response(UploadSerializer(upload).data)

    @extend_schema(
        operation_id="uploads_confirm_batch",
        request={"application/json": serializers.BatchSerializer},
        responses=UploadSerializer(many=True),
        filters=False,
    )
    @action(detail=False, methods=["post"], url_path="confirm", pagination_class=None)
    def confirm_batch(self, request: Request) -> Response:
        """Confirms all or none. Their unmasked frames and files are then deleted, and cannot be got back."""
        changes = self.given(serializers.BatchSerializer)
        return Response(UploadSerializer(services.confirm(changes.pop("uploads"), changes), many=True).data)

    @extend_schema(
        request={"multipart/form-data": serializers.UploadSheetSerializer},
        responses=serializers.SheetOutcomeSerializer,
    )
    @action(detail=False, methods=["post"])
    def sheet(self, request: Request) -> Response:
        """Fills in the patient and structure of the uploads that a sheet names. The sheet is not kept."""
        given = self.given(serializers.UploadSheetSerializer)
        uploads = self.get_queryset().filter(study=given["study"], confirmed=False)
        wanted = set(given.get("uploads", []))
        file = given["file"]
        check_size(file.name, file.size)
        filled, left = apply_sheet(
            MemoryFile(file.name, file.read()), [one for one in uploads if not wanted or one.pk in wanted]
        )
        return Response(serializers.SheetOutcomeSerializer({"filled": filled, "not_named": left}).data)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        jobs.retry(Upload.objects.filter(pk=self.get_object().pk))
        return Response(status=204)

    @extend_schema(responses=PNG)
    @action(detail=True)
    def preview(self, request: Request, pk: str) -> HttpResponse:
        """Each pixel at its brightest, which shows writing that is in any frame."""
        with default_storage.open(f"{self.unmasked().draft}/{PREVIEW}") as file:
            return HttpResponse(file.read(), content_type="image/png")

    @extend_schema(parameters=[OpenApiParameter("index", int, "path")], responses=PNG)
    @action(detail=True, url_path=r"frames/(?P<index>[0-9]{1,9})")
    def frame(self, request: Request, pk: str, index: str) -> HttpResponse:
        """One frame, counted from 0, not yet masked."""
        upload = self.unmasked()
        if int(index) >= (upload.frames or 0):
            raise Http404(f"The upload has {upload.frames} frames, counted from 0.")
        return HttpResponse(frames_in(upload.draft).png(int(index)), content_type="image/png")

    def unmasked(self) -> Upload:
        upload = self.get_object()
        if upload.scan_id or not upload.draft:
            raise Http404("An upload has frames only after it is read, and until it is a scan.")
        return upload
