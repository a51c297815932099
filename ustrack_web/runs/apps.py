from importlib import import_module

from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "ustrack_web.runs"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
