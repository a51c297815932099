from collections.abc import Collection

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request

from trackers.errors import InputError
from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import ADMINISTRATORS, ANNOTATORS, Role
from ustrack_web.studies import access, serializers
from ustrack_web.studies.files import frames_of
from ustrack_web.studies.models import Patient, Scan, Structure, Study, Target
from ustrack_web.studies.services import delete_patient


class Studies(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Study]):
    """The studies that you are a member of."""

    queryset = Study.objects.none()
    serializer_class = serializers.StudySerializer
    writers = ANNOTATORS

    def get_queryset(self) -> QuerySet[Study]:
        return access.visible_studies(user_of(self.request)).prefetch_related("members")


class Structures(viewsets.ModelViewSet[Structure]):
    """The nerves and vessels that targets can be."""

    queryset = Structure.objects.all()
    serializer_class = serializers.StructureSerializer

    def perform_destroy(self, instance: Structure) -> None:
        if instance.targets.exists():
            raise InputError(f"Scans use {instance}, so it stays. You can rename it.")
        instance.delete()


class Patients(mixins.UpdateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Patient]):
    """Pseudonyms. An administrator can hide a patient from researchers, or delete everything of theirs."""

    queryset = Patient.objects.none()
    serializer_class = serializers.PatientSerializer
    parents = {"study": "study"}

    def get_queryset(self) -> QuerySet[Patient]:
        return access.visible_patients(user_of(self.request))

    def perform_destroy(self, instance: Patient) -> None:
        delete_patient(instance)


class Scans(mixins.UpdateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Scan]):
    """Recordings. Annotators can set the scale. Deleting one deletes its frames, tracks and runs."""

    queryset = Scan.objects.none()
    serializer_class = serializers.ScanSerializer
    parents = {"study": "patient__study", "patient": "patient"}

    @property
    def writers(self) -> Collection[Role]:
        return ADMINISTRATORS if self.action == "destroy" else ANNOTATORS

    def get_queryset(self) -> QuerySet[Scan]:
        scans = access.visible_scans(user_of(self.request))
        return scans.prefetch_related("targets") if self.action == "list" else scans

    @extend_schema(parameters=[OpenApiParameter("index", int, "path")], responses={(200, "image/png"): bytes})
    @action(detail=True, url_path=r"frames/(?P<index>[0-9]{1,9})")
    def frame(self, request: Request, pk: str, index: str) -> HttpResponse:
        """One frame, counted from 0, exactly as trackers get it."""
        scan = self.get_object()
        if int(index) >= scan.frames:
            raise Http404(f"{scan} has frames 0 to {scan.frames - 1}.")
        return HttpResponse(frames_of(scan).png(int(index)), content_type="image/png")


class Targets(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet[Target]):
    """One structure in one scan."""

    queryset = Target.objects.none()
    serializer_class = serializers.TargetSerializer
    parents = {"study": "scan__patient__study", "scan": "scan"}
    writers = ANNOTATORS

    def get_queryset(self) -> QuerySet[Target]:
        return access.visible_targets(user_of(self.request)).select_related("structure")
