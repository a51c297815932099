from django.urls import include, path
from rest_framework.routers import SimpleRouter

from ustrack_web.leaderboards import snapshot_views, views
from ustrack_web.leaderboards.api import boards, clips, snapshots

router = SimpleRouter()
router.register("snapshots", snapshots.Snapshots)

TABLE = "tables/<slug:table>.<slug:extension>"
LEADERBOARD = "benchmarks/<int:pk>/leaderboard/"
TARGET = "benchmarks/<int:pk>/targets/<int:target>/"

urlpatterns = [
    path(LEADERBOARD, views.leaderboard_page, name="leaderboard"),
    path(f"{LEADERBOARD}worst/", views.worst_frame, name="worst-frame"),
    path(TARGET, views.player, name="player"),
    path("snapshots/<slug:key>/", snapshot_views.snapshot_page, name="snapshot"),
    path(f"snapshots/<slug:key>/{TABLE}", snapshot_views.snapshot_table, name="snapshot-table"),
    path(f"api/{LEADERBOARD}", boards.Leaderboard.as_view(), name="benchmark-leaderboard"),
    path(f"api/{LEADERBOARD}views/<slug:view>/", boards.LeaderboardView.as_view(), name="leaderboard-view"),
    path(f"api/{LEADERBOARD}{TABLE}", boards.LeaderboardTable.as_view(), name="leaderboard-table"),
    path(f"api/{TARGET}entries/<int:entry>/", clips.Boxes.as_view(), name="target-boxes"),
    path(f"api/{TARGET}clip.mp4", clips.Clip.as_view(), name="target-clip"),
    path(f"api/{TARGET}strip.png", clips.Strip.as_view(), name="target-strip"),
    path("api/", include(router.urls)),
]
