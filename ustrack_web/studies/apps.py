from importlib import import_module

from django.apps import AppConfig


class StudiesConfig(AppConfig):
    name = "ustrack_web.studies"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
