from django.urls import include, path
from rest_framework.routers import SimpleRouter

from ustrack_web.annotations import views
from ustrack_web.annotations.api import references, tracks

router = SimpleRouter()
router.register("references", references.References)
router.register("tracks", tracks.Tracks, "track")
router.register("my-tracks", tracks.MyTracks, "my-track")

urlpatterns = [
    path("targets/<int:pk>/", views.editor, name="editor"),
    path("api/", include(router.urls)),
]
