from django.urls import path

from ustrack_web.leaderboards import api, views

urlpatterns = [
    path("benchmarks/<int:pk>/leaderboard/", views.leaderboard_page, name="leaderboard"),
    path("api/benchmarks/<int:pk>/leaderboard/", api.Leaderboard.as_view(), name="benchmark-leaderboard"),
]
