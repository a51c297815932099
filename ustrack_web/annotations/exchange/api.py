import json
from typing import Any

import numpy as np
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from trackers.formats.annotation import Annotation, Size
from trackers.formats.archives import stream_zip, zip_of
from trackers.formats.bundles import bundle_of
from trackers.formats.files import MemoryFile, check_size
from trackers.formats.reading import Question, Reading
from trackers.formats.registry import FORMATS, read_annotation, write_annotation
from trackers.tracks.track import Label, Track
from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import ANNOTATORS
from ustrack_web.annotations.access import visible_references, visible_tracks
from ustrack_web.annotations.api.fields import validated
from ustrack_web.annotations.exchange.dataset import dataset_files, folder_name, references_in
from ustrack_web.annotations.exchange.into_track import import_track
from ustrack_web.annotations.exchange.serializers import (
    ExportSerializer,
    FormatSerializer,
    ImportedSerializer,
    ImportSerializer,
    QuestionSerializer,
)
from ustrack_web.annotations.tracks import track_by
from ustrack_web.studies.access import visible_studies, visible_targets
from ustrack_web.studies.models import Target

NOTES = "Ustrack-Notes"
NOTES_HEADER = OpenApiParameter(
    NOTES, str, "header", response=[200], description="A JSON list of what the download could not hold."
)
exports_a_track = extend_schema(
    parameters=[ExportSerializer, NOTES_HEADER], responses={(200, "application/octet-stream"): bytes}
)


def download_headers(name: str, notes: list[str]) -> dict[str, Any]:
    return {"Content-Disposition": content_disposition_header(True, name), NOTES: json.dumps(notes)}


def exported(request: Request, target: Target, track: Track, what: str) -> HttpResponse:
    query = ExportSerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    to = query.validated_data["to"]
    size = Size(target.scan.width, target.scan.height)
    files, notes = write_annotation(Annotation(track, target.structure.name, size), to)
    name, text = next(iter(files.items()))
    content = text.encode()
    if FORMATS[to].needs_companions:
        name, content = "boxes.zip", zip_of(files)
    name = f"{folder_name(target.name)}-{what}-{to}.{name.rpartition('.')[2]}"
    return HttpResponse(
        content, content_type="application/octet-stream", headers=download_headers(name, notes)
    )


class Formats(APIView):
    @extend_schema(responses=FormatSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The annotation formats, for import and export alike."""
        return Response([{"name": name, "title": form.title} for name, form in FORMATS.items()])


class ReferenceExport(APIView):
    @exports_a_track
    def get(self, request: Request, pk: int) -> HttpResponse:
        """A reference as a file."""
        reference = get_object_or_404(visible_references(user_of(request)), pk=pk)
        return exported(request, reference.target, reference.track, f"reference-{reference.number}")


class TrackExport(APIView):
    readers = ANNOTATORS

    @exports_a_track
    def get(self, request: Request, pk: int) -> HttpResponse:
        """A track as a file: yours, or one that you may review."""
        track = get_object_or_404(visible_tracks(user_of(request)), pk=pk)
        return exported(request, track.target, track.track, f"track-{track.pk}")


class OwnTrackExport(APIView):
    readers = ANNOTATORS

    @exports_a_track
    def get(self, request: Request, target: int) -> HttpResponse:
        """Your track of a target, as a file."""
        user = user_of(request)
        track = track_by(user, get_object_or_404(visible_targets(user), pk=target))
        return exported(request, track.target, track.track, "track")


class OwnTrackImport(APIView):
    writers = ANNOTATORS
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImportSerializer, responses={200: ImportedSerializer, 400: QuestionSerializer})
    def post(self, request: Request, target: int) -> Response:
        """Read an annotation into your track, as one new revision.

        Where only you can decide, nothing changes, and the answer is 400 with the `field` to send and
        its `choices`.
        """
        user = user_of(request)
        chosen = get_object_or_404(visible_targets(user), pk=target)
        given = validated(ImportSerializer, request)
        if given.get("annotator", user.pk) != user.pk:
            self.permission_denied(request, "Somebody else is signed in now.")
        try:
            reading = reading_of(given, chosen)
            annotation, name = read_annotation(reading, given.get("format", ""))
            track, changed = import_track(
                user,
                chosen,
                annotation.track,
                FORMATS[name].title,
                given.get("existing", ""),
                given.get("revision"),
            )
        except Question as question:
            choices = [{"value": value, "meaning": meaning} for value, meaning in question.choices.items()]
            return Response({"detail": f"{question}.", "field": question.option, "choices": choices}, 400)
        counts = np.bincount(annotation.track.labels, minlength=len(Label)).tolist()
        return Response(
            {"format": name, "revision": track.revision, "changed": changed, "notes": reading.notes}
            | {label.name.lower(): counts[label] for label in Label}
        )


def reading_of(given: dict[str, Any], target: Target) -> Reading:
    uploads = given["file"]
    check_size(", ".join(upload.name for upload in uploads), sum(upload.size for upload in uploads))
    return Reading(
        *bundle_of([MemoryFile(upload.name, upload.read()) for upload in uploads]),
        frames=target.scan.frames,
        size=Size(target.scan.width, target.scan.height),
        track=given.get("track", ""),
        first_frame=given.get("first_frame"),
    )


class StudyExport(APIView):
    @extend_schema(parameters=[NOTES_HEADER], responses={(200, "application/zip"): bytes})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """A zip of a dataset folder: the frames and current reference of each target that you may see."""
        user = user_of(request)
        study = get_object_or_404(visible_studies(user), pk=pk)
        references = references_in(study, visible_references(user))
        files, folder = dataset_files(references), folder_name(study.name)
        left_out = visible_targets(user).filter(scan__patient__study=study).count() - references.count()
        notes = [f"Targets left out for want of a reference: {left_out}."] if left_out else []
        return StreamingHttpResponse(
            stream_zip((f"{folder}/{name}", data) for name, data in files),
            content_type="application/zip",
            headers=download_headers(f"{folder}.zip", notes),
        )
