from django.urls import include, path
from rest_framework.routers import SimpleRouter

from ustrack_web.runs import api, submission_api, submission_views, views
from ustrack_web.runs.training.api import Trainings
from ustrack_web.runs.training.views import trainings

router = SimpleRouter()
router.register("benchmarks", api.Benchmarks)
router.register("entries", api.Entries)
router.register("runs", api.Runs)
router.register("submissions", submission_api.Submissions)
router.register("trainings", Trainings)

urlpatterns = [
    path("benchmarks/", views.benchmarks, name="benchmarks"),
    path("benchmarks/<int:pk>/", views.benchmark, name="benchmark"),
    path("benchmarks/<int:pk>/parameters/", views.parameters, name="parameters"),
    path("submissions/", submission_views.submissions, name="submissions"),
    path("submissions/<int:pk>/", submission_views.submission, name="submission"),
    path("trainings/", trainings, name="trainings"),
    path("entries/<int:pk>/", views.entry, name="entry"),
    path("api/", include(router.urls)),
]
