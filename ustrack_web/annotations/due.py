"""Which targets wait for a review. It is stored as things change, since working it out for a list is slow."""

from django.db.models import Count, F, Max, QuerySet

from ustrack_web.annotations.models import DueReview, ExpertTrack, Reference
from ustrack_web.studies.models import Target


def refresh_due_reviews(targets: QuerySet[Target]) -> None:
    """One is due when several were assigned and all have finished, one of them since the last approval."""
    references = Reference.objects.filter(target__in=targets, is_current=True)
    approved = dict(references.values_list("target", "created_at"))
    finished = (
        ExpertTrack.objects.filter(target__in=targets, shared=True)
        .values("target")
        .annotate(people=Count("pk"), finished=Count("finished_at"), last=Max("finished_at"))
        .filter(finished=F("people"))
        .values_list("target", "last")
    )
    due = [DueReview(target_id=pk) for pk, last in finished if pk not in approved or last > approved[pk]]
    DueReview.objects.filter(target__in=targets).delete()
    DueReview.objects.bulk_create(due, batch_size=1000)
