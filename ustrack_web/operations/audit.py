"""Records who viewed, changed, exported or deleted what. It goes by route, so no view can forget to."""

import getpass
import logging
import re

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from ustrack_web.jobs.lease import DATABASE_AWAY, storable
from ustrack_web.middleware import Handler
from ustrack_web.operations.models import Action, Event

logger = logging.getLogger(__name__)

SAME_VIEW_SECONDS = 600
# Signing in has its own events, and a link's path is a secret.
NOT_RECORDED = {"sign-in", "follow-link", "health"}
SUBJECT = re.compile(r"/(?:api/)?([\w-]{0,50}(?:/[0-9]{1,18}(?=/|$))?)")


def record(who: str, action: Action, subject: str = "", request: str = "") -> None:
    try:
        Event.objects.create(who=who, action=action, subject=subject, request=request)
    except DATABASE_AWAY:
        # What happened cannot be undone now, so the server's log keeps the line.
        logger.warning("Not in the audit log: %s %s %s (%s)", who, action, subject, request)


def record_command(command: str, action: Action, subject: str = "") -> None:
    record(f"{getpass.getuser()} on the server", action, subject, f"ustrack {command}")


def middleware(get_response: Handler) -> Handler:
    def audited(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        route = request.resolver_match
        if route and route.url_name not in NOT_RECORDED:
            record_request(request, response)
        return response

    return audited


def record_request(request: HttpRequest, response: HttpResponse) -> None:
    if (action := action_of(request, response)) is None or not request.user.is_authenticated:
        return
    who, subject = request.user.get_username(), subject_of(request, response)
    # Polling pages and playing a scan would otherwise write many lines a second.
    if action != Action.VIEWED or cache.add(f"viewed:{request.user.pk}:{subject}", True, SAME_VIEW_SECONDS):
        # Without the query, in which someone may have searched for a patient's real ID.
        record(who, action, subject, f"{request.method} {storable(request.path[:500])}")


def action_of(request: HttpRequest, response: HttpResponse) -> Action | None:
    if response.status_code in (403, 404):
        return Action.REFUSED
    if response.status_code >= 400:
        return None
    if response.get("Content-Disposition", "").startswith("attachment"):
        return Action.EXPORTED
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return Action.VIEWED
    return Action.DELETED if request.method == "DELETE" else Action.CHANGED


def subject_of(request: HttpRequest, response: HttpResponse) -> str:
    """`scans/12` for anything under /scans/12/ or /api/scans/12/, and for the request that made that scan."""
    subject = SUBJECT.findall(request.path)[0]
    made = getattr(response, "data", None) if response.status_code == 201 else None
    return f"{subject}/{made['id']}" if "/" not in subject and made and "id" in made else subject
