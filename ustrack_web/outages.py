"""Plain answers for when the disk is full or the database is away."""

import logging

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from ustrack_web.jobs.disk import is_full

logger = logging.getLogger(__name__)

NO_ROOM = "The server's disk is full, so this was not saved. Ask an administrator, then try again."
NO_DATABASE = "The server cannot reach its database. Try again in a moment."


class ExplainOutages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_full(error):
            status, message = 507, NO_ROOM
        elif isinstance(error, OperationalError | InterfaceError):
            status, message = 503, NO_DATABASE
        else:
            return None
        logger.warning("%s (%s)", message, error)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": message}, status=status)
        # Without the request, since showing who is signed in would ask the database.
        return HttpResponse(render_to_string("500.html", {"message": message}), status=status)
