"""Asking for the assist. The web process imports this; `assisting` does the work."""

from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Now

from trackers.errors import InputError
from trackers.tracks.marks import check_box
from ustrack_web.annotations.models import Assist
from ustrack_web.jobs.services import send

KEPT_FOR = timedelta(hours=1)


@transaction.atomic
def request_assist(assist: Assist) -> Assist:
    scan = assist.target.scan
    if not assist.first < assist.last < scan.frames:
        raise InputError(f"`first` must come before `last`, within frames 0 to {scan.frames - 1}.")
    if not (assist.first_box or assist.last_box):
        raise InputError("Give the box on the first frame, on the last, or on both.")
    for frame, box in [(assist.first, assist.first_box), (assist.last, assist.last_box)]:
        if box:
            check_box(frame, box, scan.width, scan.height)
    Assist.objects.filter(annotator=assist.annotator, created_at__lt=Now() - KEPT_FOR).delete()
    assist.save()
    send(Assist, [assist.pk])
    return assist
