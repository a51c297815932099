from django.urls import include, path
from rest_framework.routers import SimpleRouter

from ustrack_web.annotations import views, work_views
from ustrack_web.annotations.api import assists, references, reviews, tracks, work

router = SimpleRouter()
router.register("references", references.References)
router.register("tracks", tracks.Tracks, "track")
router.register("my-tracks", tracks.MyTracks, "my-track")
router.register("assists", assists.Assists)
router.register("reviews", reviews.Reviews, "reviews")
router.register("assignments", work.Assignments, "assignment")
router.register("work/annotate", work.ToAnnotate, "to-annotate")
router.register("work/review", work.ToReview, "to-review")

urlpatterns = [
    path("targets/<int:pk>/", views.editor, name="editor"),
    path("targets/<int:pk>/review/", views.review, name="review"),
    path("work/", work_views.work_list, name="work"),
    path("studies/<int:pk>/assignments/", work_views.assignments, name="assignments"),
    path("", include("ustrack_web.annotations.exchange.urls")),
    path("api/", include(router.urls)),
]
