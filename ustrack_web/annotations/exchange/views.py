from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ustrack_web.accounts.access import user_of
from ustrack_web.annotations.access import visible_references
from ustrack_web.annotations.exchange.dataset import references_in
from ustrack_web.studies.access import visible_studies, visible_targets


def export_study(request: HttpRequest, pk: int) -> HttpResponse:
    """Says what the download holds, before it starts."""
    user = user_of(request)
    study = get_object_or_404(visible_studies(user), pk=pk)
    references = references_in(study, visible_references(user))
    targets = references.count()
    context = {
        "study": study,
        "targets": targets,
        "hidden": references.filter(target__scan__patient__hidden=True).count(),
        "left_out": visible_targets(user).filter(scan__patient__study=study).count() - targets,
    }
    return render(request, "exchange/export_study.html", context)
