from django.urls import include, path
from rest_framework.routers import SimpleRouter

from ustrack_web.studies import api, views
from ustrack_web.studies.uploads.api import Uploads

router = SimpleRouter()
router.register("studies", api.Studies)
router.register("structures", api.Structures)
router.register("patients", api.Patients)
router.register("scans", api.Scans)
router.register("targets", api.Targets)
router.register("uploads", Uploads)

urlpatterns = [
    path("", views.studies, name="studies"),
    path("studies/<int:pk>/", views.study, name="study"),
    path("studies/<int:pk>/settings/", views.study_settings, name="study-settings"),
    path("api/", include(router.urls)),
]
