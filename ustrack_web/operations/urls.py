from django.urls import path

from ustrack_web.operations import api, views

urlpatterns = [
    path("status/", views.status, name="status"),
    path("audit/", views.audit_log, name="audit-log"),
    path("api/status/", api.Status.as_view(), name="site-status"),
    path("api/audit/", api.Events.as_view(), name="events"),
]
