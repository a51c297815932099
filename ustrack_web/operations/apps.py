from importlib import import_module

from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "ustrack_web.operations"

    def ready(self) -> None:
        import_module("ustrack_web.operations.receivers")
