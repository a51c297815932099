from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse

from ustrack_web.jobs.health import missing_duties
from ustrack_web.jobs.lease import DATABASE_AWAY


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    try:
        missing = missing_duties()
    except DATABASE_AWAY:
        missing = ["database"]
    return JsonResponse({"missing": missing}, status=503 if missing else 200)
