from django.urls import include, path
from rest_framework.routers import SimpleRouter

from ustrack_web.runs import api, views

router = SimpleRouter()
router.register("benchmarks", api.Benchmarks)
router.register("entries", api.Entries)
router.register("runs", api.Runs)

urlpatterns = [
    path("benchmarks/", views.benchmarks, name="benchmarks"),
    path("benchmarks/<int:pk>/", views.benchmark, name="benchmark"),
    path("entries/<int:pk>/", views.entry, name="entry"),
    path("api/", include(router.urls)),
]
