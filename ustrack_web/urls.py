from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

urlpatterns = [
    path("", include("ustrack_web.jobs.urls")),
    path("", include("ustrack_web.accounts.urls")),
    path("", include("ustrack_web.studies.urls")),
    path("", include("ustrack_web.submissions.urls")),
    path("", include("ustrack_web.annotations.urls")),
    path("", include("ustrack_web.runs.urls")),
    path("", include("ustrack_web.leaderboards.urls")),
    path("", include("ustrack_web.operations.urls")),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
]
