from django.urls import path

from ustrack_web.submissions import api

urlpatterns = [path("api/trackers/", api.Trackers.as_view(), name="tracker-list")]
