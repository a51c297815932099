from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.crypto import salted_hmac
from django.views.decorators.gzip import gzip_page

from ustrack_web.accounts.access import user_of
from ustrack_web.annotations import access
from ustrack_web.annotations.models import ExpertTrack, Reference
from ustrack_web.annotations.tracks import track_by
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.files import frames_of
from ustrack_web.studies.models import Scan, Structure, Target


def with_details(targets: QuerySet[Target]) -> QuerySet[Target]:
    return targets.select_related("structure", "scan__patient__study")


def describe(scan: Scan) -> dict[str, Any]:
    return {
        "id": scan.pk,
        "frames": scan.frames,
        "width": scan.width,
        "height": scan.height,
        "times": frames_of(scan).info.times,
        "mmPerPx": scan.mm_per_px,
    }


@gzip_page
def editor(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    target = get_object_or_404(with_details(visible_targets(user)), pk=pk)
    reference = access.visible_references(user).filter(target=target, is_current=True).first()
    track = track_by(user, target) if user.annotates else None
    has_own = track is not None and track.revision > 0
    data = {
        "scan": describe(target.scan),
        "target": target.pk,
        "marks": track.marks if track and has_own else reference.marks if reference else [],
        "reference": reference and reference.pk,
    }
    context: dict[str, Any] = {"target": target, "reference": reference, "data": data, "track": track}
    context["siblings"] = target.scan.targets.select_related("structure")
    if track:
        # Ids repeat between installs that share an address; the store's name does not.
        draft_key = salted_hmac("draft", f"{user.pk} {target.pk} {target.scan.store}", secret="").hexdigest()
        data["own"] = {"annotator": user.pk, "revision": track.revision, "draftKey": draft_key}
        others = access.visible_tracks(user).filter(target=target, revision__gt=0).exclude(annotator=user)
        context |= {
            "shared": access.shared_assignments(user).filter(target=target).exists(),
            "reviewable": others.exists(),
            "reference_is_newer": has_own and reference and is_newer(reference, track),
            "structures": Structure.objects.all(),
        }
    return render(request, "annotations/editor.html", context)


def is_newer(reference: Reference, track: ExpertTrack) -> bool:
    """Whether the reference holds work that the track does not."""
    is_this_track = all(source["tracks"] == [track.pk] for source in reference.sources) and reference.sources
    return not is_this_track and not track.revisions.filter(created_at__gt=reference.created_at).exists()
