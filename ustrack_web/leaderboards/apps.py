from importlib import import_module

from django.apps import AppConfig


class LeaderboardsConfig(AppConfig):
    name = "ustrack_web.leaderboards"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
