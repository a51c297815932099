from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ustrack_web.accounts.access import require_role
from ustrack_web.accounts.models import ADMINISTRATORS, User
from ustrack_web.operations.api import EventFilter
from ustrack_web.operations.models import Action, Event
from ustrack_web.operations.status import site_status
from ustrack_web.runs.models import Benchmark
from ustrack_web.studies.models import Patient, Scan, Study, Target

NAMED = {
    "studies": Study.objects,
    "patients": Patient.objects,
    "scans": Scan.objects,
    "targets": Target.objects,
    "benchmarks": Benchmark.objects,
    "users": User.objects,
}


def status(request: HttpRequest) -> HttpResponse:
    require_role(request, ADMINISTRATORS)
    return render(request, "operations/status.html", dict(site_status()))


def audit_log(request: HttpRequest) -> HttpResponse:
    require_role(request, ADMINISTRATORS)
    chosen = EventFilter(data=request.GET)
    events = Event.objects.filter(**chosen.validated_data) if chosen.is_valid() else Event.objects.none()
    page = Paginator(events, 100).get_page(request.GET.get("page"))
    names = present_names({event.subject for event in page})
    rows = [(event, names.get(event.subject)) for event in page]
    context = {"page": page, "rows": rows, "actions": Action.values, "people": User.objects.all()}
    return render(request, "operations/audit_log.html", context)


def present_names(subjects: set[str]) -> dict[str, str]:
    """What these subjects are called now, for those that still exist."""
    names: dict[str, str] = {}
    for kind, rows in NAMED.items():
        ids = [subject.partition("/")[2] for subject in subjects if subject.startswith(f"{kind}/")]
        names |= {f"{kind}/{row.pk}": str(row) for row in rows.filter(pk__in=ids)}
    return names
