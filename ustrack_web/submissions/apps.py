from importlib import import_module

from django.apps import AppConfig


class SubmissionsConfig(AppConfig):
    name = "ustrack_web.submissions"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
