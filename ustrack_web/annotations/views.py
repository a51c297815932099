"""The pages that show a scan: the editor and the review."""

import hashlib
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.gzip import gzip_page

from ustrack_web.accounts.access import require_role, user_of
from ustrack_web.accounts.models import ANNOTATORS, User
from ustrack_web.annotations import access
from ustrack_web.annotations.api.reviews import review_data
from ustrack_web.annotations.models import ExpertTrack, Reference
from ustrack_web.annotations.review import tracks_to_review
from ustrack_web.annotations.tracks import track_by
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.files import frames_of
from ustrack_web.studies.models import Structure, Target


def with_details(targets: QuerySet[Target]) -> QuerySet[Target]:
    return targets.select_related("structure", "scan__patient__study")


def viewer_data(user: User, target: Target) -> dict[str, Any]:
    scan = target.scan
    return {
        "target": target.pk,
        "study": scan.patient.study_id,
        # Ids repeat between installs that share an address; the store's name does not.
        "draftKey": hashlib.sha256(f"{user.pk} {target.pk} {scan.store}".encode()).hexdigest(),
        "scan": {
            "id": scan.pk,
            "frames": scan.frames,
            "width": scan.width,
            "height": scan.height,
            "pixelAspect": scan.pixel_aspect,
            "times": frames_of(scan).info.times,
            "mmPerPx": scan.mm_per_px,
        },
    }


@gzip_page
def editor(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    target = get_object_or_404(with_details(visible_targets(user)), pk=pk)
    reference = access.visible_references(user).filter(target=target, is_current=True).first()
    track = track_by(user, target) if user.annotates else None
    data = viewer_data(user, target) | {"reference": reference and reference.pk}
    data["marks"] = track.marks if track and track.revision else reference.marks if reference else []
    context: dict[str, Any] = {"target": target, "reference": reference, "track": track, "data": data}
    context["siblings"] = target.scan.targets.select_related("structure")
    if track:
        data["own"] = {"annotator": user.pk, "revision": track.revision}
        context |= {
            "shared": track.shared,
            "others": tracks_to_review(user, target).exclude(annotator=user).count(),
            "reference_is_newer": track.revision and reference and is_newer(reference, track),
            "structures": Structure.objects.all(),
        }
    return render(request, "annotations/editor.html", context)


def is_newer(reference: Reference, track: ExpertTrack) -> bool:
    """Whether the reference was made of other work, after the track's last edit."""
    is_this_track = [source["tracks"] for source in reference.sources] == [[track.pk]]
    return not is_this_track and not track.revisions.filter(created_at__gt=reference.created_at).exists()


@gzip_page
def review(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(request, ANNOTATORS)
    target = get_object_or_404(with_details(visible_targets(user)), pk=pk)
    allowed = access.reviewable_targets(user).filter(pk=pk).exists()
    data = review_data(user, target) if allowed else {}
    if not data.get("tracks"):
        context = {"target": target, "allowed": allowed}
        return render(request, "annotations/no_review.html", context, status=200 if allowed else 403)
    reference = target.references.filter(is_current=True).first()
    data |= viewer_data(user, target)
    return render(
        request, "annotations/review.html", {"target": target, "reference": reference, "data": data}
    )
